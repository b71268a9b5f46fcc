package document

import "github.com/pelletier/go-toml/v2/unstable"

// CheckTOML returns a finding if the text has too many keys to decode, which takes the square of
// their number. Each part of a dotted key counts, and a table's count again with each key in it.
// Faults of syntax are the decoder's to report.
func (d *Document) CheckTOML() error {
	const mostKeys = 5000
	var parser unstable.Parser
	parser.Reset([]byte(d.Text))
	keys, ofTable := 0, 0
	for parser.NextExpression() {
		node := parser.Expression()
		parts := keysIn(node)
		if node.Kind != unstable.KeyValue {
			ofTable = parts
		} else {
			parts += ofTable
		}
		keys += parts
		if keys > mostKeys {
			key := node.Key()
			key.Next()
			return TooLarge(d.Name, d.LineAt(int(key.Node().Raw.Offset)), "this file has more than 5,000 keys",
				"remove those that are not needed")
		}
	}
	return nil
}

func keysIn(node *unstable.Node) int {
	if node.Kind == unstable.Key {
		return 1
	}
	keys := 0
	for children := node.Children(); children.Next(); {
		keys += keysIn(children.Node())
	}
	return keys
}

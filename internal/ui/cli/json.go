package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
)

// object writes the members of a JSON object, at least one, without the braces around them. It need not check its
// writes, since a bufio.Writer keeps the first error.
type object func(*bufio.Writer) error

// asJSON returns the members of a struct or a map.
func asJSON[T any](payload T) object {
	return func(out *bufio.Writer) error {
		var whole bytes.Buffer
		if err := encoder(&whole).Encode(payload); err != nil {
			return err
		}
		members := bytes.TrimPrefix(whole.Bytes(), []byte("{"))
		_, _ = out.Write(bytes.TrimSuffix(members, []byte("}\n")))
		return nil
	}
}

// withList returns a list, an item a line, and then the members of rest, which may be nil.
func withList[T any](name string, items []T, rest object) object {
	return func(out *bufio.Writer) error {
		fmt.Fprintf(out, "%q:[", name)
		lines := encoder(out)
		for i := range items {
			if i > 0 {
				_, _ = out.WriteString(",")
			}
			if err := lines.Encode(&items[i]); err != nil {
				return err
			}
		}
		_, _ = out.WriteString("]")
		if rest == nil {
			return nil
		}
		_, _ = out.WriteString(",")
		return rest(out)
	}
}

func encoder(out io.Writer) *json.Encoder {
	e := json.NewEncoder(out)
	e.SetEscapeHTML(false)
	return e
}

// write prints the whole object for a program.
func (o object) write(to io.Writer) error {
	out := buffered(to)
	_, _ = out.WriteString("{")
	if err := o(out); err != nil {
		return fmt.Errorf("write the reply as JSON: %w", err)
	}
	_, _ = out.WriteString("}\n")
	return out.Flush()
}

// writeIndented prints the whole object for a person.
func (o object) writeIndented(to io.Writer) error {
	var compact, indented bytes.Buffer
	if err := o.write(&compact); err != nil {
		return err
	}
	if err := json.Indent(&indented, compact.Bytes(), "", "  "); err != nil {
		return fmt.Errorf("indent the reply: %w", err)
	}
	_, err := indented.WriteTo(to)
	return err
}

package pack

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// origin is where in pack.yaml a value was written.
type origin struct{ node *document.Node }

func (o *origin) locate(node *document.Node) { o.node = node }

// Line returns the line of pack.yaml on which the entry starts.
func (o origin) Line() int { return max(o.node.Line(), 1) }

// lineOf returns the line of one of the entry's keys, or else the entry's.
func (o origin) lineOf(key string) int {
	for _, field := range o.node.Fields() {
		if field.Key == key {
			return field.Line
		}
	}
	return o.Line()
}

// lineOfItem returns the line of an item in the list under a key.
func (o origin) lineOfItem(key string, index int) int {
	if items := o.node.Get(key).Items(); index < len(items) {
		return items[index].Line()
	}
	return o.lineOf(key)
}

// report collects findings about pack.yaml.
type report struct{ finding.List }

func (r *report) fail(line int, code, message, fix string) {
	r.List = append(r.List, finding.New(code, message, fix).At(File, line))
}

func (r *report) warn(line int, code, message, fix string) {
	r.List = append(r.List, finding.Warn(code, message, fix).At(File, line))
}

// sorted returns the findings by place, each once.
func (r *report) sorted() finding.List {
	slices.SortStableFunc(r.List, func(a, b finding.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(r.List)
}

// errors returns the sorted findings without the warnings.
func (r *report) errors() finding.List {
	return slices.DeleteFunc(r.sorted(), func(f finding.Finding) bool { return f.Severity != finding.Error })
}

// decode fills a value from YAML by its yaml tags, and goes on after a fault so that one pass finds all.
func (r *report) decode(name string, node *document.Node, into reflect.Value) {
	switch shape, kind := node.Shape(), into.Kind(); {
	case kind == reflect.Struct && (shape == document.Map || shape == document.Empty):
		r.decodeStruct(name, node, into)
	case shape == document.Empty:
	case into.Type() == reflect.TypeFor[[]string]():
		into.Set(reflect.ValueOf(texts(node)))
	case kind == reflect.Slice && shape == document.List:
		into.Set(reflect.MakeSlice(into.Type(), len(node.Items()), len(node.Items())))
		for i, item := range node.Items() {
			r.decode("an entry of "+name, item, into.Index(i))
		}
	case kind == reflect.Bool && shape == document.Scalar:
		into.SetBool(r.choose(name, node, []string{"true", "false"}) == "true")
	case kind == reflect.String && shape == document.Scalar:
		into.SetString(strings.TrimSpace(node.Text()))
		if enum, ok := reflect.TypeAssert[interface{ Choices() []string }](into); ok {
			into.SetString(r.choose(name, node, enum.Choices()))
		}
	default:
		want := map[reflect.Kind]string{
			reflect.Struct: `"key: value" lines`, reflect.Slice: `a list whose entries start with "- "`,
		}[kind]
		r.fail(node.Line(), "pack_wrong_shape", name+" has the wrong shape",
			"write it as "+cmp.Or(want, "one value, in quotes"))
	}
}

func (r *report) decodeStruct(name string, node *document.Node, into reflect.Value) {
	if located, ok := reflect.TypeAssert[interface{ locate(*document.Node) }](into.Addr()); ok {
		located.locate(node)
	}
	var known []string
	for _, field := range reflect.VisibleFields(into.Type()) {
		key, required := strings.CutSuffix(field.Tag.Get("yaml"), ",required")
		if key == "" {
			continue
		}
		known = append(known, key)
		value := node.Get(key)
		if required && value.Shape() <= document.Scalar && strings.TrimSpace(value.Text()) == "" {
			r.fail(origin{node}.lineOf(key), "pack_missing_field", fmt.Sprintf("%s has no %s", name, key),
				fmt.Sprintf("add %q with a value", key+":"))
			continue
		}
		r.decode(key, value, into.FieldByIndex(field.Index))
	}
	for _, field := range node.Fields() {
		if !slices.Contains(known, field.Key) && !strings.HasPrefix(field.Key, "x-") {
			r.warn(field.Line, "pack_unknown_key", fmt.Sprintf("%q means nothing in %s", field.Key, name),
				suggest(field.Key, known, `remove it, or start its name with "x-"`))
		}
	}
}

// choose returns the choice that a value spells, in any letter case.
func (r *report) choose(name string, node *document.Node, choices []string) string {
	for _, choice := range choices {
		if strings.EqualFold(choice, strings.TrimSpace(node.Text())) {
			return choice
		}
	}
	r.fail(node.Line(), "pack_invalid_value", fmt.Sprintf("%s cannot be %q", name, node.Text()),
		"write one of "+strings.Join(choices, ", "))
	return ""
}

// texts flattens a value. One scalar is a list of one, and "- total: money" is text like any other item.
func texts(node *document.Node) []string {
	var all []string
	if text := strings.TrimSpace(node.Text()); text != "" {
		all = append(all, text)
	}
	for _, item := range node.Items() {
		all = append(all, texts(item)...)
	}
	for _, field := range node.Fields() {
		all = append(all, field.Key+": "+strings.Join(texts(field.Value), ", "))
	}
	return all
}

func suggest(word string, candidates []string, otherwise string) string {
	const longestName = 100 // comparing costs the product of the lengths
	if len(word) <= longestName {
		if closest := finding.Closest(word, candidates); closest != "" {
			return fmt.Sprintf("did you mean %q? If not, %s", closest, otherwise)
		}
	}
	return otherwise
}

package mockmodel

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// content is a message's list of blocks, which a plain string may stand for.
type content []block

type block struct {
	Type, Text string
	Content    content
}

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]block)(c))
}

func (c content) text() string {
	var text strings.Builder
	for _, block := range c {
		text.WriteString(block.Text)
	}
	return text.String()
}

// toolbox names an agent's tools, and the argument that holds a path.
type toolbox struct{ write, read, shell, path string }

func (t toolbox) call(step Step) (name, arguments string) {
	switch step := step.(type) {
	case Write:
		return t.write, `{` + quote(t.path) + `:` + quote(step.Path) + `,"content":` + quote(step.Content) + `}`
	case Read:
		return t.read, `{` + quote(t.path) + `:` + quote(step) + `}`
	case Shell:
		return t.shell, `{"command":` + quote(step) + `,"description":"Scripted"}`
	}
	panic(fmt.Sprintf("%T calls no tool", step))
}

// event writes a server-sent event that has a type. Its further fields start with a comma.
func event(w io.Writer, kind, fields string) {
	fmt.Fprintf(w, "event: %s\ndata: {\"type\":%s%s}\n\n", kind, quote(kind), fields)
}

// quote returns text as a JSON string.
func quote[T ~string](text T) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

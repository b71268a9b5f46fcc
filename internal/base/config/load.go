package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

const mostMegabytes = 1

// Load reads a project's settings. Without sluice.toml they are those of csda's harness, or the defaults.
func Load(source document.Source) (*Settings, error) {
	doc, err := document.Read(source, FileName)
	if errors.Is(err, fs.ErrNotExist) {
		return loadHarness(source)
	}
	if err != nil {
		return nil, asUsage(err)
	}
	return Parse(doc)
}

// Parse reads and checks the text of a settings file.
func Parse(doc *document.Document) (*Settings, error) {
	if err := doc.Within(mostMegabytes, "name files by globs, and move long commands to scripts"); err != nil {
		return nil, asUsage(err)
	}
	if err := doc.CheckTOML(); err != nil {
		return nil, asUsage(err)
	}
	s := &Settings{lines: keyLines(doc)}
	err := toml.NewDecoder(strings.NewReader(doc.Text)).DisallowUnknownFields().Decode(s)
	if s.Version > Version {
		message := fmt.Sprintf("these settings are version %d, and this Sluice reads version %d", s.Version, Version)
		return nil, s.Fault("version", "settings_version", message, "install a newer Sluice")
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		var faults finding.List
		for _, one := range unknown.Errors {
			line, _ := one.Position()
			key := one.Key()
			message := fmt.Sprintf("unknown setting %q", strings.Join(key, "."))
			faults = append(faults, finding.Usage("unknown_setting", message, suggest(key)).At(FileName, line))
		}
		return nil, faults
	}
	if err != nil {
		return nil, s.syntaxFault(doc, err)
	}
	return s, s.check().Err()
}

func (s *Settings) syntaxFault(doc *document.Document, err error) finding.Finding {
	line := 0
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = decode.Position()
	}
	message := strings.TrimPrefix(err.Error(), "toml: ")
	const usualFix = `write it as TOML: key = "text", key = 3 or key = ["a", "b"]; ` +
		`text with backslashes goes in 'single quotes'`
	fix := cmp.Or(doc.PasteFix(line), usualFix)
	for key, at := range s.lines {
		if kind := typeAt(strings.Split(key, ".")); at == line && kind != nil && strings.Contains(message, "cannot ") {
			message, fix = key+" has the wrong kind of value", "write "+example(key, kind)
		}
	}
	return finding.Usage("settings_syntax", finding.Line(message, 300), fix).At(FileName, line)
}

func example(key string, kind reflect.Type) string {
	name := key[strings.LastIndexByte(key, '.')+1:]
	switch {
	case kind.Kind() == reflect.Slice && kind.Elem().Kind() == reflect.Struct:
		return "[[" + key + "]]"
	case kind.Kind() == reflect.Slice:
		return name + ` = ["…"]`
	case kind.Kind() == reflect.String:
		return name + ` = "…"`
	case kind.Kind() == reflect.Bool, kind.Kind() == reflect.Pointer:
		return name + " = true"
	case kind.Kind() == reflect.Struct, kind.Kind() == reflect.Map:
		return "[" + key + "] with its keys on the lines below"
	}
	return name + " = 1"
}

// keyLines maps each dotted key to the line on which it first stands.
func keyLines(doc *document.Document) map[string]int {
	lines := map[string]int{}
	var parser unstable.Parser
	parser.Reset([]byte(doc.Text))
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		var key []string
		if node.Kind == unstable.KeyValue {
			key = slices.Clone(table)
		}
		line := 0
		for parts := node.Key(); parts.Next(); {
			key = append(key, string(parts.Node().Data))
			line = doc.LineAt(int(parts.Node().Raw.Offset))
		}
		if node.Kind != unstable.KeyValue {
			table = key
		}
		if dotted := strings.Join(key, "."); lines[dotted] == 0 {
			lines[dotted] = line
		}
	}
	return lines
}

// Fault returns a finding about the setting with this dotted key, or about its table if it is
// not written.
func (s *Settings) Fault(key, code, message, fix string) finding.Finding {
	fault, file := finding.Usage(code, message, fix), s.File()
	if other, ok := s.spelled[key]; ok && s.lines[key] > 0 {
		fault.Message, file = strings.Replace(message, key, other.key, 1), other.file
	}
	for key != "" {
		if line := s.lines[key]; line > 0 {
			return fault.At(file, line)
		}
		key = key[:max(strings.LastIndexByte(key, '.'), 0)]
	}
	return fault
}

// Line returns the line on which a dotted key or a table stands, or 0.
func (s *Settings) Line(key string) int { return s.lines[key] }

// Warn is Fault for what does not stop a command.
func (s *Settings) Warn(key, code, message, fix string) finding.Finding {
	at := s.Fault(key, code, message, fix)
	return finding.Warn(code, message, fix).At(at.File, at.Line)
}

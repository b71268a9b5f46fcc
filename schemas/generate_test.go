package schemas

import (
	"encoding"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"sluice/internal/base/stack"
	"sluice/internal/base/testreport"
)

// generator makes a schema from a type, with the comments and constants in its source.
type generator struct {
	tag       string
	comments  map[string]string   // by "package.Type" or "package.Type.Field"
	constants map[string][]string // by "package.Type"
}

func newGenerator(t *testing.T, tag string, packages ...string) generator {
	g := generator{tag, map[string]string{}, map[string][]string{}}
	for _, name := range packages {
		files, _ := filepath.Glob("../internal/*/" + name + "/*.go")
		for _, file := range files {
			parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ParseComments)
			if err != nil {
				t.Fatal(err)
			}
			for _, declaration := range parsed.Decls {
				if declaration, ok := declaration.(*ast.GenDecl); ok {
					g.read(name+".", declaration)
				}
			}
		}
	}
	return g
}

func (g generator) read(prefix string, declaration *ast.GenDecl) {
	for _, spec := range declaration.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			g.comments[prefix+spec.Name.Name] = declaration.Doc.Text()
			if fields, ok := spec.Type.(*ast.StructType); ok {
				for _, field := range fields.Fields.List {
					for _, name := range field.Names {
						g.comments[prefix+spec.Name.Name+"."+name.Name] = field.Doc.Text() + field.Comment.Text()
					}
				}
			}
		case *ast.ValueSpec:
			if kind, ok := spec.Type.(*ast.Ident); ok && declaration.Tok == token.CONST && len(spec.Values) == 1 {
				if literal, ok := spec.Values[0].(*ast.BasicLit); ok {
					value, _ := strconv.Unquote(literal.Value)
					g.constants[prefix+kind.Name] = append(g.constants[prefix+kind.Name], value)
				}
			}
		}
	}
}

func nameOf(t reflect.Type) string { return path.Base(t.PkgPath()) + "." + t.Name() }

func (g generator) describe(name string) string {
	return strings.Join(strings.Fields(g.comments[name]), " ")
}

func (g generator) schema(t reflect.Type) *jsonschema.Schema {
	if reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) && t.Kind() == reflect.Struct {
		return &jsonschema.Schema{Types: []string{"string", "number"}, Description: g.describe(nameOf(t))}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return g.schema(t.Elem())
	case reflect.Struct:
		s := &jsonschema.Schema{
			Type: "object", Description: g.describe(nameOf(t)), Properties: map[string]*jsonschema.Schema{},
			AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
		}
		if g.tag == "yaml" {
			s.PatternProperties = map[string]*jsonschema.Schema{"^x-": {}}
		}
		g.addFields(s, t)
		return s
	case reflect.Map:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: g.schema(t.Elem())}
	case reflect.Slice:
		if g.tag == "yaml" && t.Elem().Kind() == reflect.String {
			return &jsonschema.Schema{Types: []string{"array", "string"}, Items: &jsonschema.Schema{Types: []string{"string", "number", "object"}}}
		}
		return &jsonschema.Schema{Type: "array", Items: g.schema(t.Elem())}
	case reflect.String:
		return g.text(t)
	case reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case reflect.Float64:
		return &jsonschema.Schema{Type: "number"}
	case reflect.Int, reflect.Int64:
		return &jsonschema.Schema{Type: "integer"}
	}
	panic("no schema for " + t.String())
}

func (g generator) text(t reflect.Type) *jsonschema.Schema {
	choices := g.constants[nameOf(t)]
	if t == reflect.TypeFor[testreport.Format]() { // each stack declares its own
		choices = nil
		for _, format := range stack.Formats() {
			choices = append(choices, string(format))
		}
	}
	if enum, ok := reflect.TypeAssert[interface{ Choices() []string }](reflect.Zero(t)); ok {
		choices = enum.Choices()
	}
	if choices == nil && g.tag == "yaml" {
		return &jsonschema.Schema{Types: []string{"string", "number"}} // 1.10 is read as text
	}
	s := &jsonschema.Schema{Type: "string"}
	for _, choice := range choices {
		s.Enum = append(s.Enum, choice)
	}
	return s
}

func (g generator) addFields(s *jsonschema.Schema, t reflect.Type) {
	for field := range t.Fields() {
		key, required := strings.CutSuffix(field.Tag.Get(g.tag), ",required")
		switch {
		case key == "" && field.Anonymous:
			g.addFields(s, field.Type)
		case key != "" && key != "-":
			property := g.schema(field.Type)
			if comment := g.describe(nameOf(t) + "." + field.Name); comment != "" {
				property.Description = strings.Replace(comment, field.Name+" ", key+" ", 1)
			}
			s.Properties[key], s.PropertyOrder = property, append(s.PropertyOrder, key)
			if required {
				s.Required = append(s.Required, key)
			}
		}
	}
}

package mcp

import (
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"sluice/internal/base/finding"
	"sluice/internal/format/board"
)

// schemaOf panics on a type that JSON cannot hold, which any test that starts the server would show.
func schemaOf[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[board.Divergence](): {Type: "string"},
		reflect.TypeFor[map[string]string](): {
			Types: []string{"null", "object"}, AdditionalProperties: &jsonschema.Schema{Type: "string"},
		},
		reflect.TypeFor[offset](): {Type: "integer", Minimum: new(0.0), Maximum: new(1e9)},
		reflect.TypeFor[limit]():  {Type: "integer", Minimum: new(1.0), Maximum: new(1000.0)},
		reflect.TypeFor[board.Level](): {
			Type: "integer", Minimum: new(float64(board.Direct)), Maximum: new(float64(board.Deep)),
		},
	}})
	if err != nil {
		panic(err)
	}
	return schema
}

// describer is an input with an argument whose description is too long for the field's tag.
type describer interface {
	describe() (argument, description string)
}

// inputSchema gives each argument one type, since some models' APIs refuse a list of types.
func inputSchema[T any]() *jsonschema.Schema {
	schema := schemaOf[T]()
	var input T
	if d, ok := any(input).(describer); ok {
		argument, description := d.describe()
		schema.Properties[argument].Description = description
	}
	for _, argument := range schema.Properties {
		n := len(argument.Types)
		if n > 0 {
			argument.Type = argument.Types[n-1]
			argument.Types = nil
		}
	}
	return schema
}

// outputSchema requires only the findings, as a refusal has no payload.
func outputSchema[T any]() *jsonschema.Schema {
	schema := schemaOf[T]()
	schema.Properties["status"] = &jsonschema.Schema{Type: "array", Items: schemaOf[finding.Finding]()}
	schema.Properties["page"] = schemaOf[page]()
	schema.Required = []string{"status"}
	spellOutTypes(schema)
	return schema
}

// spellOutTypes turns each list of types into alternatives, which more clients can read.
func spellOutTypes(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	for _, property := range schema.Properties {
		spellOutTypes(property)
	}
	spellOutTypes(schema.Items)
	for _, name := range schema.Types {
		schema.AnyOf = append(schema.AnyOf, &jsonschema.Schema{Type: name})
	}
	schema.Types = nil
}

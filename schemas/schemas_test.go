package schemas

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"regexp"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/pelletier/go-toml/v2"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/format/pack"
)

var update = flag.Bool("update", false, "write the schemas again")

func read(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
}

func TestUpToDate(t *testing.T) {
	for name, schema := range map[string]*jsonschema.Schema{
		"pack.schema.json":   newGenerator(t, "yaml", "pack").schema(reflect.TypeFor[pack.Pack]()),
		"sluice.schema.json": newGenerator(t, "toml", "config", "testreport").schema(reflect.TypeFor[config.Settings]()),
	} {
		schema.Schema = "http://json-schema.org/draft-07/schema#"
		want, err := document.JSON(schema)
		if err == nil && *update {
			err = os.WriteFile(name, want, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(read(t, name), want) {
			t.Errorf("%s is out of date; run go test ./schemas -update", name)
		}
	}
}

// validate checks a text against a committed schema.
func validate(t *testing.T, name string, text []byte) error {
	t.Helper()
	var schema jsonschema.Schema
	if err := json.Unmarshal(read(t, name), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	unmarshal := toml.Unmarshal
	if name == "pack.schema.json" {
		unmarshal = yaml.Unmarshal
	}
	var value map[string]any // the validator takes untyped JSON
	if err := unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return resolved.Validate(value)
}

func TestPacks(t *testing.T) {
	example := read(t, "../examples/packs/tool-library/backend/pack.yaml")
	started, err := pack.Init(pack.Request{Name: "Orders", Type: "mobile"})
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range [][]byte{example, started[pack.File]} {
		if err := validate(t, "pack.schema.json", text); err != nil {
			t.Error(err)
		}
	}
	for right, wrong := range map[string]string{"priority: Must": "priority: High", "actor:": "actr:", "  language: en\n": ""} {
		if validate(t, "pack.schema.json", bytes.Replace(example, []byte(right), []byte(wrong), 1)) == nil {
			t.Errorf("%q in place of %q passes", wrong, right)
		}
	}
}

func TestSettings(t *testing.T) {
	var examples [][][]byte
	for _, page := range []string{"settings", "agents", "risk", "proof"} {
		examples = append(examples, regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllSubmatch(read(t, "../docs/"+page+".md"), -1)...)
	}
	if len(examples) == 0 {
		t.Error("the docs have no example")
	}
	for _, example := range examples {
		if err := validate(t, "sluice.schema.json", example[1]); err != nil {
			t.Errorf("%v in\n%s", err, example[1])
		}
	}
	for _, wrong := range []string{"[test]\nrn = 'x'", "[review]\ndepth = 'deep'", "[limits]\njobs = 'two'"} {
		if validate(t, "sluice.schema.json", []byte(wrong)) == nil {
			t.Errorf("%q passes", wrong)
		}
	}
}

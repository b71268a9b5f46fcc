package risk

import (
	"encoding/json"
	"path"
	"reflect"

	"github.com/pelletier/go-toml/v2"

	"sluice/internal/base/stack"
	"sluice/internal/base/stack/kit"
)

// fields is a table of a manifest, whose values no one type describes.
type fields = map[string]any

// OnlyDescribes reports whether an edit of a manifest leaves alone all that is installed, run or published.
func OnlyDescribes(file string, before, after []byte) bool {
	for _, manifest := range stack.PackageFiles() {
		if manifest.Name == path.Base(file) {
			old, oldErr := withoutDescription(manifest, before)
			edited, editedErr := withoutDescription(manifest, after)
			return oldErr == nil && editedErr == nil && reflect.DeepEqual(old, edited)
		}
	}
	return false
}

func withoutDescription(manifest kit.PackageFile, content []byte) (fields, error) {
	decode := toml.Unmarshal
	if path.Ext(manifest.Name) == ".json" {
		decode = json.Unmarshal
	}
	var whole fields
	if err := decode(content, &whole); err != nil {
		return nil, err
	}
	table := whole
	if manifest.Table != "" {
		table, _ = whole[manifest.Table].(fields)
	}
	for _, key := range manifest.Descriptive {
		delete(table, key)
	}
	return whole, nil
}

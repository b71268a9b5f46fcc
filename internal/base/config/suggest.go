package config

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"sluice/internal/base/finding"
)

// keysOf returns the keys of a settings table with their types.
func keysOf(table reflect.Type) map[string]reflect.Type {
	if table != nil && table.Kind() == reflect.Slice {
		table = table.Elem()
	}
	keys := map[string]reflect.Type{}
	if table == nil || table.Kind() != reflect.Struct {
		return keys
	}
	for _, field := range reflect.VisibleFields(table) {
		if name := field.Tag.Get("toml"); name != "" && name != "-" {
			keys[name] = field.Type
		}
	}
	return keys
}

// typeAt returns the type of the setting at a key, or nil.
func typeAt(key []string) reflect.Type {
	kind := reflect.TypeFor[Settings]()
	for _, name := range key {
		if kind != nil && kind.Kind() == reflect.Map {
			kind = kind.Elem()
		} else {
			kind = keysOf(kind)[name]
		}
	}
	return kind
}

// otherNames maps what other tools call a setting to what it is here.
var otherNames = map[string]string{
	"test_cmd": "run under [test]", "max_attempts": "attempts under [limits]", "parallel": "jobs under [limits]",
	"pr_cmd": "pr_command under [publish]",
}

// suggest says what an unknown key was probably meant to be.
func suggest(key []string) string {
	for len(key) > 1 && typeAt(key[:len(key)-1]) == nil {
		key = key[:len(key)-1]
	}
	name := key[len(key)-1]
	siblings := slices.Sorted(maps.Keys(keysOf(typeAt(key[:len(key)-1]))))
	top := keysOf(typeAt(nil))
	if other := otherNames[name]; other != "" {
		return "write it as " + other
	}
	if top[name] != nil && len(keysOf(top[name])) == 0 {
		return fmt.Sprintf("move %s to the top of the file, above the first [table]", name)
	}
	if closest := finding.Closest(name, siblings); closest != "" {
		return fmt.Sprintf("did you mean %q?", closest)
	}
	fix := "the keys here are " + strings.Join(siblings, ", ")
	for _, table := range slices.Sorted(maps.Keys(top)) {
		if keysOf(top[table])[name] != nil {
			return fmt.Sprintf("%s; %s is a key of [%s]", fix, name, table)
		}
	}
	return fix
}

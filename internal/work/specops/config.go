package specops

import (
	"errors"
	"io/fs"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

const configFile = "specops.config.yaml"

// readConfig returns nil if the project has no such file.
func readConfig(source document.Source) (*document.Node, error) {
	doc, err := document.Read(source, configFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return doc.YAML()
}

// anyCase returns the value of a key in any letter case, or nil.
func anyCase(node *document.Node, key string) *document.Node {
	for _, field := range node.Fields() {
		if strings.EqualFold(field.Key, key) {
			return field.Value
		}
	}
	return nil
}

// needsSignature reads require_signed_packs. A value that says neither yes nor no is refused, so
// that a slip cannot turn the check off.
func needsSignature(source document.Source) (bool, error) {
	settings, err := readConfig(source)
	for _, field := range settings.Fields() {
		if !finding.Typo(field.Key, "require_signed_packs") {
			continue
		}
		switch strings.ToLower(field.Value.Text()) {
		case "true", "yes", "on":
			return true, nil
		case "false", "no", "off":
		default:
			return false, finding.Usage("bad_specops_config", field.Key+" is neither true nor false",
				"write require_signed_packs: true").At(configFile, field.Line)
		}
	}
	return false, err
}

// packsFromConfig lists the packs that a project without a lock asks for.
func (s *session) packsFromConfig() error {
	if s.files.Exists(LockFile) {
		return nil
	}
	settings, err := readConfig(s.files)
	for _, item := range anyCase(settings, "packs").Items() {
		text := func(key string) string { return anyCase(item, key).Text() }
		e := Entry{
			Repo: text("repo"), PackRoot: text("pack_root"), Version: text("version"), Commit: text("commit"),
			PackID: text("pack_id"),
			Alias:  text("name"), IDPrefix: strings.ToUpper(text("id_prefix")), Vars: map[string]string{},
		}
		for _, field := range anyCase(item, "vars").Fields() {
			e.Vars[strings.ToUpper(field.Key)] = field.Value.Text()
		}
		if fault := e.check(); fault != nil {
			return fault.At(configFile, item.Line())
		}
		s.lock.add(e)
	}
	return err
}

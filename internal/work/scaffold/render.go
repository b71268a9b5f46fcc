package scaffold

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"sluice/internal/base/config"
)

// templates holds a folder for each part of a project. Every name ends in .tmpl, so that no tool
// takes a file for Sluice's own.
//
//go:embed all:templates
var templates embed.FS

// page is what a template sees. Its values are Markdown; the slug is safe in any file.
type page struct {
	Name, Slug, Type, Domain, Stack, APIStyle, Testing string
	// Others are the optional values that were given.
	Others   []config.Variable
	Sample   bool
	Skeleton skeleton
}

// render returns the project's files by name.
func render(v values, kit skeleton, sample bool) (map[string][]byte, error) {
	text := func(name string) string { return asMarkdown(v.get(name)) }
	data := page{
		Name: text(nameKey), Slug: v.get(slugKey), Type: v.get(typeKey), Domain: text("DOMAIN"), Stack: text("STACK"),
		APIStyle: text("API_STYLE"), Testing: text("TESTING"), Sample: sample, Skeleton: kit,
	}
	for _, one := range v {
		if values(required).get(one.Name) == "" {
			data.Others = append(data.Others, config.Variable{Name: one.Name, Value: asMarkdown(one.Value)})
		}
	}
	files := map[string][]byte{}
	for _, part := range slices.DeleteFunc([]string{"common", kit.Folder},
		func(part string) bool { return part == "" }) {
		if err := renderFolder(path.Join("templates", part), data, files); err != nil {
			return nil, err
		}
	}
	if !sample {
		delete(files, "features/core/health.feature")
	}
	return files, nil
}

func renderFolder(folder string, data page, files map[string][]byte) error {
	return fs.WalkDir(templates, folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		parsed, err := template.ParseFS(templates, name)
		if err != nil {
			return err
		}
		var out bytes.Buffer
		err = parsed.Execute(&out, data)
		files[strings.TrimSuffix(strings.TrimPrefix(name, folder+"/"), ".tmpl")] = out.Bytes()
		if err != nil {
			return fmt.Errorf("fill in the template %s: %w", name, err)
		}
		return nil
	})
}

// asMarkdown escapes what would be markup within a line, or would name a requirement.
func asMarkdown(text string) string {
	text = regexp.MustCompile("[\\\\`*_~\\[\\]<>|]|&#?\\w+;").ReplaceAllString(text, `\$0`)
	text = regexp.MustCompile(`(^| )(#+)$`).ReplaceAllString(text, `$1\$2`)
	return regexp.MustCompile(`(?i)\b(REQ)-`).ReplaceAllString(text, `$1\-`)
}

package secret

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// assignment matches a setting as .env, INI, properties, YAML, TOML and JSON files write one.
var assignment = sync.OnceValue(func() *regexp.Regexp {
	const name = `["']?([A-Za-z_][\w.-]*)["']?`
	const value = `(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^\s"'#{\[][^\r\n]*?)[ \t]*(?: #.*)?\r?$)`
	return regexp.MustCompile(`(?m)` + name + `[ \t]*[=:][ \t]*` + value)
})

type setting struct{ name, value string }

func settingsIn(text string) []setting {
	var settings []setting
	for _, match := range assignment().FindAllStringSubmatch(text, -1) {
		name := strings.NewReplacer("-", "_", ".", "_").Replace(match[1])
		if value := match[2] + match[3] + match[4]; value != "" {
			settings = append(settings, setting{name, strings.ReplaceAll(value, `\n`, "\n")})
		}
	}
	return settings
}

// valuesInFile returns the secrets in a file of settings or keys. In those, a random value is one under any name.
func valuesInFile(name, text string) []string {
	var values []string
	for _, s := range settingsIn(text) {
		values = append(values, valuesOf(s.name, s.value)...)
		if isEnvFile(name) {
			values = append(values, valuesOf("SECRET", strings.Join(randomTokensIn(s.value), " "))...)
		}
	}
	whole := strings.TrimSpace(text)
	isBareToken := !strings.ContainsAny(whole, " \n\t:") && len(settingsIn(strings.TrimRight(whole, "="))) == 0
	if isBareToken || strings.Contains(text, "PRIVATE KEY-----") {
		values = append(values, randomTokensIn(text)...)
	}
	if isBareToken {
		values = append(values, valuesOf(strings.ReplaceAll(path.Base(name), ".", "_"), whole)...)
	}
	return values
}

func randomTokensIn(text string) []string {
	return slices.DeleteFunc(tokensIn(text), func(token string) bool { return !isRandom(token) })
}

func isEnvFile(name string) bool {
	base := strings.ToLower(path.Base(name))
	return strings.HasPrefix(base, ".env.") || strings.HasSuffix(base, ".env") ||
		base == ".envrc" || base == ".dev.vars"
}

// FillsEnvFile reports whether an edit puts values into a file of variables that is not meant to be committed. A
// new .env is one person's own whatever it holds; others, such as .env.test, may hold all but secrets.
func FillsEnvFile(name string, before, after []byte) bool {
	base := strings.ToLower(path.Base(name))
	if !isEnvFile(name) || containsAny(base, "example", "sample", "template", "tmpl", "dist", "default") {
		return false
	}
	if before == nil && (base == ".env" || strings.HasSuffix(base, ".local")) {
		hasValue := func(s setting) bool { return !isPlaceholder(s.value) }
		return slices.ContainsFunc(settingsIn(withoutComments(string(after))), hasValue)
	}
	return slices.ContainsFunc(valuesInFile(name, string(after)), func(value string) bool {
		return !strings.Contains(string(before), value)
	})
}

func withoutComments(text string) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return strings.HasPrefix(strings.TrimSpace(line), "#")
	})
	return strings.Join(lines, "\n")
}

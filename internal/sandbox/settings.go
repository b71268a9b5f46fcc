package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
)

// goSetting reads a setting as the go command does: from the environment, or from `go env -w`.
func goSetting(name string) string {
	dir, _ := os.UserConfigDir() // without one, there is no such file
	file := cmp.Or(os.Getenv("GOENV"), filepath.Join(dir, "go", "env"))
	return cmp.Or(os.Getenv(name), settingIn(file, `(?m)^`+name+`=(.*\S)`))
}

// settingIn returns what a pattern's group matches in a file of settings, outside XML's comments.
func settingIn(file, pattern string) string {
	content, err := os.ReadFile(Real(file))
	if err != nil {
		return ""
	}
	return firstGroup(regexp.MustCompile(`(?s)<!--.*?-->`).ReplaceAllString(string(content), ""), pattern)
}

func firstGroup(text, pattern string) string {
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match != nil {
		return match[1]
	}
	return ""
}

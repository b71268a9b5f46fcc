package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
)

// GoSetting reads a setting as the go command does: from the environment, or from `go env -w`.
func GoSetting(name string) string {
	dir, _ := os.UserConfigDir() // without one, there is no such file
	file := cmp.Or(os.Getenv("GOENV"), filepath.Join(dir, "go", "env"))
	return cmp.Or(os.Getenv(name), SettingIn(file, `(?m)^`+name+`=(.*\S)`))
}

// SettingIn returns what a pattern's group matches in a file of settings, outside XML's comments.
func SettingIn(file, pattern string) string {
	content, err := os.ReadFile(Real(file))
	if err != nil {
		return ""
	}
	text := regexp.MustCompile(`(?s)<!--.*?-->`).ReplaceAllString(string(content), "")
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	return match[1]
}

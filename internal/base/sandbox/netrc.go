package sandbox

import (
	"os"
	"regexp"
	"slices"
	"strings"
)

// forges are hosts whose password does more than download packages.
var forges = []string{"github.com", "api.github.com", "gitlab.com", "bitbucket.org", "codeberg.org", "dev.azure.com"}

// registrySettings are the files in which the user tells pip, uv and Poetry of their registries.
var registrySettings = []string{
	"$PIP_CONFIG_FILE", "$XDG_CONFIG_HOME/{pip/pip.conf,uv/uv.toml,pypoetry/config.toml}", "~/.pip/pip.conf",
	"~/Library/Application Support/pip/pip.conf", "/etc/{pip.conf,uv/uv.toml}", "$UV_CONFIG_FILE",
}

// RegistryLogins returns the entries of a .netrc for the hosts that the user has named as package registries:
// in their settings, or in the given text.
func RegistryLogins(netrc, text string) string {
	content, _ := os.ReadFile(netrc) // one that cannot be read logs nobody in
	return netrcEntries(string(content), registryHosts(text))
}

func registryHosts(text string) []string {
	texts := []string{text, GoSetting("GOPROXY"), GoSetting("GOSUMDB"), GoSetting("GOPRIVATE"), GoSetting("GONOPROXY")}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if Named([]string{"PIP_*INDEX_URL", "PIP_FIND_LINKS", "UV_*INDEX", "UV_*INDEX_URL", "UV_FIND_LINKS"}, name) {
			texts = append(texts, value)
		}
	}
	for _, file := range Locate(registrySettings...) {
		content, _ := os.ReadFile(file) // few of them exist
		texts = append(texts, string(content))
	}
	// A host may be a pattern, as in GOPRIVATE=*.example.com.
	hosts := regexp.MustCompile(`(\*\.)?[\w-]+(\.[\w-]+)+|localhost`)
	return hosts.FindAllString(strings.ToLower(strings.Join(texts, " ")), -1)
}

// netrcEntries returns the entries for some hosts. The default entry and macros are never among them.
func netrcEntries(netrc string, hosts []string) string {
	netrc = regexp.MustCompile(`(?m)^\s*#.*|(?s)\bmacdef\s.*?(\n\n|\z)`).ReplaceAllString(netrc, "\n")
	var kept strings.Builder
	wanted := false
	words := regexp.MustCompile(`"(\\.|[^"\\])*"|\S+`).FindAllString(netrc, -1)
	for len(words) > 1 && words[0] != "default" {
		key, value := words[0], words[1]
		if key == "machine" {
			host, _, _ := strings.Cut(strings.ToLower(value), ":")
			wanted = Named(hosts, host) && !slices.Contains(forges, host)
		}
		if wanted {
			kept.WriteString(key + " " + value + "\n")
		}
		words = words[2:]
	}
	return kept.String()
}

package lsp_test

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const checkout = "../../.."

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(checkout, name))
	must(t, err)
	return string(content)
}

func TestNeovimWithTheLinesOfTheDocs(t *testing.T) {
	nvim := os.Getenv("SLUICE_TEST_NVIM")
	if nvim == "" {
		t.Skip("set SLUICE_TEST_NVIM to Neovim 0.11 or later")
	}
	tools := t.TempDir()
	run(t, checkout, "go", "build", "-o", tools, "./cmd/sluice")
	_, lines, _ := strings.Cut(read(t, "docs/editors.md"), "```lua\n")
	lines, _, _ = strings.Cut(lines, "```")
	write(t, tools, map[string]string{"init.lua": lines, "user.lua": read(t, "internal/ui/lsp/testdata/neovim.lua")})

	root := repository(t, shop())
	t.Setenv("PATH", tools+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, name := range []string{"CONFIG", "DATA", "STATE", "CACHE"} {
		t.Setenv("XDG_"+name+"_HOME", t.TempDir())
	}
	out := run(t, root, nvim, "--headless", "-n", "-u", filepath.Join(tools, "init.lua"), "-l", filepath.Join(tools, "user.lua"))
	has(t, out, "shown: line 4 invalid_status", "mended", "jumped: spec.md line 7", "hover: State: pending")
}

func TestExtensionChecksAndPackages(t *testing.T) {
	if os.Getenv("SLUICE_TEST_ONLINE") == "" {
		t.Skip("set SLUICE_TEST_ONLINE to install the extension's packages, with Node 22")
	}
	copied := t.TempDir()
	for name := range strings.FieldsSeq(run(t, checkout, "git", "ls-files", "editors/vscode", "schemas/pack.schema.json", "LICENSE")) {
		write(t, copied, map[string]string{name: read(t, name)})
	}
	dir := filepath.Join(copied, "editors/vscode")
	run(t, dir, "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund")
	run(t, dir, "npm", "run", "check")
	run(t, dir, "npm", "run", "package")

	vsix, err := zip.OpenReader(filepath.Join(dir, "sluice.vsix"))
	must(t, err)
	defer vsix.Close()
	for _, name := range []string{"extension.js", "pack.schema.json", "node_modules/vscode-languageclient/lib/node/main.js", "node_modules/vscode-jsonrpc/package.json"} {
		_, err := fs.Stat(vsix, "extension/"+name)
		must(t, err)
	}
	if _, err := fs.Stat(vsix, "extension/node_modules/typescript"); err == nil {
		t.Error("the package holds its build tools")
	}
}

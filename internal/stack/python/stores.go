package python

import (
	"cmp"
	"os"

	"sluice/internal/sandbox"
)

func stores() []sandbox.Store {
	interpreters := cmp.Or(os.Getenv("XDG_DATA_HOME"), "~/.local/share") + "/uv/python"
	manifests := []string{"pyproject.toml", "setup.py", "requirements*.txt", "uv.lock"}
	return []sandbox.Store{{
		Name: "pip", User: os.Getenv("PIP_CACHE_DIR"), Variables: []string{"PIP_CACHE_DIR"},
		Packages: []string{"wheels/**/*.whl"}, Manifests: manifests,
	}, {
		Name: "uv", User: os.Getenv("UV_CACHE_DIR"), Variables: []string{"UV_CACHE_DIR"},
		Scratch:  []string{".tmp*", "{builds,environments,interpreter}-v*"},
		Packages: []string{"archive-v*/*"}, Manifests: manifests,
	}, {
		Name: "uv-python", User: cmp.Or(os.Getenv("UV_PYTHON_INSTALL_DIR"), interpreters),
		Variables: []string{"UV_PYTHON_INSTALL_DIR"}, Packages: []string{"[!.]*"},
	}}
}

package python

import (
	"cmp"
	"os"

	"sluice/internal/base/sandbox"
)

func stores() []sandbox.Store {
	interpreters := cmp.Or(os.Getenv("XDG_DATA_HOME"), "~/.local/share") + "/uv/python"
	manifests := []string{"pyproject.toml", "setup.py", "requirements*.txt", "uv.lock"}
	return []sandbox.Store{{
		Name: "pip", User: os.Getenv("PIP_CACHE_DIR"), Variables: []string{"PIP_CACHE_DIR"},
		Packages: []string{"wheels/**/*.whl"}, Manifests: manifests,
	}, {
		// The user's is too large to copy. A hard link to a copy would pass for an edit of it.
		Name: "uv", User: os.Getenv("UV_CACHE_DIR"), Variables: []string{"UV_CACHE_DIR"},
		Only: []string{}, RefusesLinks: true, Env: []string{"UV_LINK_MODE=copy"},
		Scratch: []string{".tmp*", "{builds,environments,interpreter}-v*"},
	}, {
		Name: "uv-python", User: cmp.Or(os.Getenv("UV_PYTHON_INSTALL_DIR"), interpreters),
		Variables: []string{"UV_PYTHON_INSTALL_DIR"}, Packages: []string{"[!.]*"},
	}}
}

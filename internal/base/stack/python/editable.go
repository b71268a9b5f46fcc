package python

import (
	_ "embed"

	"sluice/internal/base/stack/kit"
)

//go:embed sitecustomize.py
var siteCustomize string

// startupHook works inside the interpreter, since only that knows which environment a command ends up in.
var startupHook = kit.StartupHook{
	Variable: "PYTHONPATH", File: "sitecustomize.py", Content: siteCustomize, Manifests: []string{"*.py"},
}

package proc

import "sluice/internal/shell"

// Values is [shell.Values].
type Values = shell.Values

// These are the functions of package shell, for the callers that do not import it yet.
var (
	Calls   = shell.Calls
	Unpaged = shell.Unpaged
	Quote   = shell.Quote
	Shell   = shell.Shell
)

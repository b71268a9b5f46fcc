package testreport

// Cause is how a test failed.
type Cause int

// Causes. They are stored by number, so new ones go last.
const (
	// Unknown means that the runner does not say, as when a script only exits with 1.
	Unknown Cause = iota
	// Assertion means that the test checked something and found it wrong.
	Assertion
	// Crash is any other exception, panic or fatal signal, also from an assertion in the product's code.
	Crash
	// NotBuilt means that the code did not compile, link, parse or load.
	NotBuilt
	// Stopped means a timeout or a kill.
	Stopped
)

func (c Cause) String() string {
	switch c {
	case Assertion:
		return "assertion"
	case Crash:
		return "crash"
	case NotBuilt:
		return "not built"
	case Stopped:
		return "stopped"
	}
	return "unknown"
}

// Explainer reads what a failed test said, and returns its [Case.Cause] and [Case.Trace].
type Explainer func(text string) (cause Cause, trace string)

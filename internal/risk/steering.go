package risk

// SteersGates reports whether the file decides how tests and checks run, and not only what is installed or published.
func (s Sensitive) SteersGates() bool {
	return s.Why == whySensitive("script", []string{"script"}) || s.Why == whySensitive("conftest.py", nil)
}

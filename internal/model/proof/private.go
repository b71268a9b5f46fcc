package proof

// RemovePrivate removes what hidden tests said, and reports whether there was any.
func (r *Report) RemovePrivate() (removed bool) {
	for i := range r.Failures {
		removed = removed || r.Failures[i].Private != ""
		r.Failures[i].Private = ""
	}
	return removed
}

package sandbox

// userMayWrite is never asked here, where no policy is enforced.
func userMayWrite(string) bool { return false }

package sandbox

// UserMayWrite is never asked here, where no policy is enforced.
func UserMayWrite(string) bool { return false }

// nonBlocking is not needed here, where a folder holds no pipes.
const nonBlocking = 0

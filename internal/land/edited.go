package land

import "slices"

// edited reports whether the user has edits of their own in files that Sluice would write. Since it writes through
// links, the edits may lie behind one.
func (c checkout) edited(files ...string) bool {
	return c.dir != "" && slices.ContainsFunc(files, func(file string) bool {
		route, _ := c.tracked.Route(file) // writing the file meets the error again
		return len(c.inTheWay(route.Paths())) > 0
	})
}

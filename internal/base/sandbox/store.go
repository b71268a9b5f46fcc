package sandbox

import (
	"regexp"
	"slices"
	"strings"
)

// Store is a folder of the user's that a tool must write to, such as one of downloaded packages.
// Its patterns are for paths in it.
type Store struct {
	// Name tells it from the others, and User is the user's own folder, if jobs are to see one.
	Name, User string
	// Variables move it. One that starts with -D is a property of the JVM.
	Variables []string
	// Only, if not nil, names the entries at the top of the user's folder that jobs see.
	Only []string
	// Scratch matches what is neither shown nor kept, such as logs.
	Scratch []string
	// Own matches what belongs to a view: the user's is not shown, and the job's stays.
	Own []string
	// Packages matches the files and folders that the tool never changes once they are there.
	Packages []string
	// RefusesLinks says that the tool cannot use a link in the place of a file, however large that is.
	RefusesLinks bool
	// Env holds further settings that the tool needs in a view.
	Env []string
	// Manifests are the names of the files by which a project shows that it uses the tool.
	Manifests []string
	// Unpacked matches the packages that the tool can unpack again from others, and Verify is the part of a command
	// that refuses to find links in their place.
	Unpacked []string
	Verify   string
}

// For returns the store as some commands must see it.
func (s Store) For(commands []string) Store {
	if s.Verify != "" && strings.Contains(strings.Join(commands, "\n"), s.Verify) {
		s.Scratch = slices.Concat(s.Scratch, s.Unpacked)
	}
	return s
}

// Redirect adds to an environment what makes the tool use another folder in place of the user's.
func (s Store) Redirect(env []string, dir string) []string {
	env = append(env, s.Env...)
	for _, name := range s.Variables {
		if !strings.HasPrefix(name, "-D") {
			env = append(env, name+"="+dir)
			continue
		}
		env = append(env, JavaOptions+"="+strings.TrimSpace(Lookup(env, JavaOptions)+` "`+name+"="+dir+`"`))
		// Maven's own options would overrule the JVM's.
		options := Lookup(env, "MAVEN_OPTS")
		if strings.Contains(options, name) {
			property := regexp.MustCompile(regexp.QuoteMeta(name) + `=\S+`)
			env = append(env, "MAVEN_OPTS="+property.ReplaceAllString(options, ""))
		}
	}
	return env
}

// Lookup returns the value that a variable has in an environment, in which the last entry counts.
func Lookup(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		value, found := strings.CutPrefix(entry, name+"=")
		if found {
			return value
		}
	}
	return ""
}

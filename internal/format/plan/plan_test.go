package plan_test

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"sluice/internal/base/finding"
	"sluice/internal/format/plan"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may set another
	os.Exit(m.Run())
}

// files is a project in memory. A ´ in it stands for a backtick.
type files map[string]string

func (f files) ReadFile(name string) ([]byte, error) {
	if content, ok := f[name]; ok {
		return []byte(strings.ReplaceAll(content, "´", "`")), nil
	}
	return nil, fs.ErrNotExist
}

func (f files) Exists(name string) bool {
	_, ok := f[name]
	below, _ := f.List(name)
	return ok || len(below) > 0
}

func (f files) List(dir string) ([]string, error) {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(name string) bool { return !strings.HasPrefix(name, dir+"/") }), nil
}

func read(t testing.TB, project files, name string) *plan.Plan {
	t.Helper()
	p, err := plan.Read(project, name)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func readText(t testing.TB, text string) *plan.Plan {
	t.Helper()
	return read(t, files{"plan.md": text}, "plan.md")
}

// own writes a complete plan in Sluice's format.
func own(name, labels string) string {
	return "# Plan: " + name + "\n" + labels + "\n\n## Outcome\nIt works.\n\n## Verification\n- ´go test ./...´\n\n"
}

// listed writes the tasks as "1 2* 3", with a star on those that are done.
func listed(p *plan.Plan) string {
	var ids []string
	for _, task := range p.Tasks {
		if ids = append(ids, task.ID); task.Done {
			ids[len(ids)-1] += "*"
		}
	}
	return strings.Join(ids, " ")
}

// graph writes units as "a b c<a,b".
func graph(units []plan.Unit) string {
	var all []string
	for _, u := range units {
		all = append(all, strings.TrimSuffix(u.ID+"<"+strings.Join(u.After, ","), "<"))
	}
	return strings.Join(all, " ")
}

func codes(found finding.List) string {
	var all []string
	for _, f := range found {
		all = append(all, fmt.Sprintf("%s %s:%d", f.Severity, f.Code, f.Line))
	}
	return strings.Join(all, ", ")
}

func same(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

func holds(t *testing.T, text string, wanted []string, unwanted ...string) {
	t.Helper()
	for _, part := range slices.Concat(wanted, unwanted) {
		if want := slices.Contains(wanted, part); strings.Contains(text, part) != want {
			t.Errorf("holds %q is not %v in:\n%s", part, want, text)
		}
	}
}

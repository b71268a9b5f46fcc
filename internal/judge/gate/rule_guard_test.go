package gate

import (
	"slices"
	"testing"

	"sluice/internal/base/git"
	"sluice/internal/model/proof"
)

func TestProtectedFilesUntouched(t *testing.T) {
	testRule(t, protectedFilesUntouched, map[string]change{
		"code":    {head: feature},
		"spec":    {head: files{"spec.md": "# Mine"}, want: fails("guard: protected files were changed: spec.md")},
		"excused": {head: files{"spec.md": "# Mine"}, request: Request{Excused: []string{"spec.md"}}},
	})
}

func TestLinksStayInside(t *testing.T) {
	leadsOut := fails("guard: links lead out")
	testRule(t, linksStayInside, map[string]change{
		"inside":            {head: files{"lib/link": linkTo + "../code"}},
		"above":             {head: files{"link": linkTo + "../code"}, want: leadsOut},
		"absolute":          {head: files{"link": linkTo + "/nowhere"}, want: leadsOut},
		"into git":          {head: files{"link": linkTo + ".git/HEAD"}, want: leadsOut},
		"up after a folder": {head: files{"link": linkTo + "tests/../code"}, want: leadsOut},
	})
}

func TestNoConflictMarkers(t *testing.T) {
	marked := files{"code": "<<<<<<< ours\nadd\n=======\nsub\n>>>>>>> theirs"}
	conflicted := Request{Conflicts: []string{"code"}}
	testRule(t, noConflictMarkers, map[string]change{
		"resolved":        {head: feature, request: conflicted},
		"left in":         {head: marked, request: conflicted, want: fails("guard: conflict markers are left in")},
		"in another file": {head: marked},
	})
}

func TestTestersFilesUntouched(t *testing.T) {
	const addBlob = "76d4bb83f8dab3933a481bd2d65fbcc1283ef9b7" // "add\n"
	written := Request{TesterFiles: map[string]git.ID{"tests/data": addBlob}}
	changed := fails("guard: the tester's files were changed: tests/data")
	testRule(t, testersFilesUntouched, map[string]change{
		"as written": {head: files{"tests/data": "add"}, request: written},
		"edited":     {head: files{"tests/data": "sub"}, request: written, want: changed},
		"missing":    {head: feature, request: written, want: changed},
	})
}

func TestNoSecretsOrStrayFiles(t *testing.T) {
	madeUpToken := "ghp_" + "k3Jd8Lq0Zx7Vb2Nm5Tr9Ys1Wu4Ha6Pe8Gc0F"
	testRule(t, noSecretsOrStrayFiles, map[string]change{
		"code": {head: feature},
		"a token": {
			head:  files{"code": madeUpToken},
			want:  fails("guard: it adds"),
			noted: func(r *proof.Report) bool { return len(r.Refused) == 1 },
		},
	})
}

func TestNoteSensitiveFiles(t *testing.T) {
	count := func(n int) func(*proof.Report) bool {
		return func(r *proof.Report) bool { return len(r.Sensitive) == n }
	}
	testRule(t, noteSensitiveFiles, map[string]change{
		"code":       {head: feature, noted: count(0)},
		"a manifest": {head: files{"go.mod": "module a"}, noted: count(1)},
		"a description": {
			base:  files{"package.json": `{"description": "old"}`},
			head:  files{"package.json": `{"description": "new"}`},
			noted: count(0),
		},
	})
}

func TestNoteScannerExceptions(t *testing.T) {
	are := func(want ...string) func(*proof.Report) bool {
		return func(r *proof.Report) bool { return slices.Equal(r.Exceptions, want) }
	}
	marked := files{"code": "add # nosec\nsub\nmul"}
	testRule(t, noteScannerExceptions, map[string]change{
		"a new mark":     {head: files{"code": "add\nsub # nosec"}, noted: are("code:2: nosec")},
		"a moved mark":   {base: marked, head: files{"code": "sub\nmul\n  add # nosec"}, noted: are()},
		"in prose":       {head: files{"README.md": "Write # nosec"}, noted: are()},
		"an ignore file": {head: files{".snyk": "# why\n\nCVE-1"}, noted: are(".snyk:3: CVE-1")},
	})
}

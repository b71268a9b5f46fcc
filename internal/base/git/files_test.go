package git_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"sluice/internal/base/document"
	"sluice/internal/base/git"
	"sluice/internal/testkit/gittest"
)

func TestFilesReadAheadAreThoseReadOneByOne(t *testing.T) {
	repo := gittest.New(t)
	names, contents := []string{"missing", "link", "part"}, map[string]string{}
	for n := range 100 { // from empty to larger than a pipe
		name := fmt.Sprintf("part/%d", n)
		names, contents[name] = append(names, name), strings.Repeat(name+"\n", n*n*2)
	}
	link := git.Entry{Mode: git.ModeLink, ID: must(repo.WriteBlob([]byte("part/7")))}
	files := must(repo.Files(must(repo.ScratchEdit(repo.Save(contents), map[string]git.Entry{"link": link})), ""))
	contents["link"] = contents["part/7"]
	ahead := document.Ahead(files, names)
	for _, name := range names {
		got, err := ahead.ReadFile(name)
		if want, exists := contents[name]; !bytes.Equal(got, []byte(want)) || exists != (err == nil) {
			t.Errorf("%s has %d bytes and not %d (%v)", name, len(got), len(want), err)
		}
	}
}

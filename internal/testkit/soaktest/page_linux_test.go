package soaktest

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func (w *world) edit(name, old, replacement string) {
	content, err := os.ReadFile(filepath.Join(w.repo, name))
	w.check(err)
	w.write(w.repo, map[string]string{name: strings.Replace(string(content), old, replacement, 1)})
}

func TestAMorningOnThePage(t *testing.T) {
	w := newWorld(t, "page.sh", 4)
	b, link := w.browse(), w.serve()
	used := link()
	b.do(chromedp.Navigate(used))
	b.sees("main", "Nothing waits for you")
	b.inspect("empty")

	w.edit("spec.md", "REQ-003 — Part 3", `REQ-003 — A price <script>document.title="planted"</script>`)
	w.edit("sluice.toml", "test = ", "zone = [{color = 'red', paths = ['**/*.pay'], reason = 'Money'}]\ntest = ")
	w.must("sluice", "board", "init")
	w.must("sluice", "board", "add", "Paint <b>the</b> shelf", "--scope", "paint/**", "--agent", "codex")
	w.must("sluice", "pack", "init", "--out", "packs", "--name", "Shelves")
	w.must("git", "add", "--all")
	w.must("git", "commit", "--quiet", "--message", "Add a zone")
	run := w.command("sluice", "run")
	w.check(run.Start())

	b.press(`a[href="#run"]`)
	b.sees("h2", "A run is at work")
	b.sees("#lane-REQ-003", "waiting")
	b.press("#lane-REQ-001")
	b.sees("#log", "Reading the shelf.")
	b.await(`document.querySelector("#lane-REQ-001 .now")`)
	b.inspect("run")

	// The run that is at work takes the answer up.
	b.press(`a[href="#inbox"]`)
	b.sees(".ask", "on the left or on the right?")
	b.inspect("question")
	b.press("#answer-REQ-002")
	b.sees("#notice", "the answer is empty")
	b.await(`(e => (e?.focus(), e && !document.querySelector("#answer-REQ-002").disabled))(document.querySelector("#words"))`)
	b.do(chromedp.KeyEvent("On the left."))
	b.press("#answer-REQ-002")
	b.sees("#item-REQ-002", "ready")
	w.write(w.dir, map[string]string{"log/go": ""})
	_ = run.Wait() // the red change still waits

	// A reload keeps the session.
	b.do(chromedp.Reload())
	b.press("#item-REQ-003")
	b.sees(".ask", "it is red")
	for _, place := range []string{"h2", "#diff", ".beside > div"} {
		b.sees(place, `<script>document.title="planted"</script>`)
	}
	b.sees(".beside", "Part 3 is on the shelf")
	b.inspect("inbox")
	// Work that changes while it is read cannot be approved unseen.
	w.write(w.dir, map[string]string{"agent.sh": "echo more >src/more.txt\n" + w.script("page.sh")})
	w.must("sluice", "answer", "REQ-003", "Add more.")
	_ = w.command("sluice", "run", "REQ-003").Run() // it waits again
	b.sees(".ask", "has changed since you opened it")
	b.press("#changed")
	b.press("#approve-REQ-003")
	b.press("#land-REQ-003")
	b.sees("#notice", "REQ-003 is landed")
	if proof := w.must("git", "show", "main:.sluice/proofs/REQ-003.json"); !strings.Contains(proof, `"channel": "web page"`) {
		t.Errorf("the proof does not say how it was approved:\n%s", proof)
	}
	b.press("#land-all")
	b.sees("aside", "Nothing else waits")

	w.edit("features/part2.feature", "I find it", "I find it on the left")
	b.press(`a[href="#requirements"]`)
	b.sees("main", "3 proved")
	b.sees("main", "1 stale")
	b.inspect("requirements")
	b.press("#search")
	b.do(chromedp.KeyEvent("price"))
	b.sees("#tally", "1 of 4")
	for view, text := range map[string]string{"graphs": "Pack packs/", "board": "Paint <b>the</b> shelf", "cost": "Where the time went"} {
		b.press(`a[href="#` + view + `"]`)
		b.sees("main", text)
		b.inspect(view)
	}

	// Whoever finds the link in a log or in the browser's history gets nothing from it.
	other := w.browse()
	other.do(chromedp.Navigate(used))
	other.sees("main", "This link has been used")
}

func TestThePageRefusesStrangers(t *testing.T) {
	w := newWorld(t, "page.sh", 1)
	link, err := url.Parse(w.serve()())
	w.check(err)
	ask := func(method, path string, headers ...string) (int, string) {
		request, err := http.NewRequestWithContext(t.Context(), method, "http://"+link.Host+path, nil)
		w.check(err)
		for i := 0; i < len(headers); i += 2 {
			request.Header.Set(headers[i], headers[i+1])
		}
		request.Host = request.Header.Get("Host")
		response, err := http.DefaultClient.Do(request)
		w.check(err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		w.check(err)
		return response.StatusCode, string(body)
	}
	token := "Bearer " + strings.Trim(link.Path, "/")
	_, key := ask("POST", "/api/session", "Authorization", token)
	key = "Bearer " + key
	for _, c := range []struct {
		want         int
		method, path string
		headers      []string
	}{
		{200, "GET", link.Path, nil},
		{200, "GET", "/api/inbox", []string{"Authorization", key}},
		{401, "GET", "/", nil},
		{401, "GET", "/guess/app.js", nil},
		{401, "GET", "/api/inbox", nil},
		{401, "POST", "/api/approve?target=REQ-001", nil},
		{401, "GET", "/api/inbox", []string{"Authorization", token}},
		{401, "POST", "/api/session", []string{"Authorization", token}},
		{403, "GET", link.Path, []string{"Host", "example.com:" + link.Port()}},
		{403, "GET", "/api/inbox", []string{"Authorization", key, "Host", "example.com:" + link.Port()}},
		{403, "POST", "/api/land", []string{"Authorization", key, "Origin", "http://example.com"}},
		{403, "POST", "/api/land", []string{"Authorization", key, "Origin", "null"}},
	} {
		if got, body := ask(c.method, c.path, c.headers...); got != c.want {
			t.Errorf("%s %s with %v: %d %s", c.method, c.path, c.headers, got, body)
		}
	}
	if link.Hostname() != "127.0.0.1" {
		t.Errorf("it listens on %s", link.Host)
	}
}

// BenchmarkRequirementsPage runs from opening a link to a search that has found one row of 10,000.
func BenchmarkRequirementsPage(b *testing.B) {
	w := newWorld(b, "page.sh", 10_000)
	tab, link := w.browse(), w.serve()
	for b.Loop() {
		tab.do(chromedp.Navigate(link() + "#requirements"))
		tab.sees("#tally", "10000 of 10000")
		tab.press("#search")
		tab.do(chromedp.KeyEvent("9876"))
		tab.sees("tbody", "Part 9876")
	}
}

package agenttest

import (
	"bytes"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"sluice/internal/testkit/mockmodel"
)

// recorder keeps requests whole, since each agent lists its skills in another part of them.
type recorder struct {
	mu     sync.Mutex
	bodies bytes.Buffer
}

func (r *recorder) before(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body) // the model refuses one that is cut short
		r.mu.Lock()
		r.bodies.Write(body)
		r.mu.Unlock()
		request.Body = io.NopCloser(bytes.NewReader(body))
		next.ServeHTTP(w, request)
	})
}

// take returns what was sent since the last call.
func (r *recorder) take() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer r.bodies.Reset()
	return r.bodies.String()
}

// The agents are started as a person would start them, and not by Sluice.
func TestChatAgentListsTheSkills(t *testing.T) {
	for _, c := range []struct {
		cli    cli
		folder string
		chat   []string
		// entry is the pattern of a skill in its list.
		entry string
	}{
		{claude, ".claude/skills", []string{"-p", "Hello"}, `- {name}: {description}`},
		// Codex may leave out the descriptions, those of its own skills too.
		{clis[1], ".agents/skills", []string{"exec", "Hello"}, `- {name}: [^\\]*\(file: [^)]*/{name}/SKILL.md\)`},
	} {
		t.Run(c.cli.name, func(t *testing.T) {
			Sealed(t, c.cli.name, func(t *testing.T) {
				p := newProject(t, c.cli, "")
				chat := func() string {
					p.model.Play(mockmodel.Say("Hello"))
					p.run(0, c.cli.name, c.chat...)
					return p.sent.take()
				}
				sent := chat()
				for _, name := range []string{"sluice-board", "sluice-inbox", "sluice-run"} {
					description := regexp.MustCompile(`(?m)^description: (.+)$`).FindSubmatch(read(t, p.dir, filepath.FromSlash(c.folder), name, "SKILL.md"))[1]
					entry := strings.NewReplacer("{name}", name, "{description}", regexp.QuoteMeta(string(description))).Replace(c.entry)
					if !regexp.MustCompile(entry).MatchString(sent) {
						t.Errorf("the request does not list %s", entry)
					}
				}
				if !strings.Contains(sent, "If SLUICE_ROLE is set") {
					t.Error("the request lacks AGENTS.md")
				}

				p.run(0, "git", "rm", "-r", c.folder)
				p.run(0, "git", "commit", "-m", "Remove them") // or the agent names them in its git status
				if strings.Contains(chat(), "sluice-inbox") {
					t.Errorf("the skills are listed without %s too", c.folder)
				}
			})
		})
	}
}

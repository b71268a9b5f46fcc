package soaktest

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/textproto"
	"os"
	"os/exec"
	"path"
	"strconv"
	"strings"
)

// server is a long-lived Sluice process, spoken to over stdio.
type server struct {
	*world
	cmd *exec.Cmd
	in  io.Writer
	out *bufio.Reader
	// framed says that messages have the language server's headers.
	framed bool
}

func (w *world) start(command string) *server {
	s := &server{world: w, cmd: w.command("sluice", command), framed: command == "lsp"}
	in, err := s.cmd.StdinPipe()
	w.check(err)
	out, err := s.cmd.StdoutPipe()
	w.check(err)
	w.check(s.cmd.Start())
	s.in, s.out = in, bufio.NewReader(out)
	w.t.Cleanup(s.stop)
	return s
}

func (s *server) stop() { process{Cmd: s.cmd}.kill() }

func (s *server) peakMB() float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	s.check(err)
	return s.megabytes(status)
}

func (s *server) line() string {
	line, err := s.out.ReadString('\n')
	s.check(err)
	return strings.TrimSpace(line)
}

func (s *server) send(members string) {
	message := `{"jsonrpc":"2.0",` + members + "}\n"
	if s.framed {
		message = fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(message), message)
	}
	_, err := io.WriteString(s.in, message)
	s.check(err)
}

func (s *server) tell(method, params string) {
	s.send(fmt.Sprintf(`"method":%q,"params":%s`, method, params))
}

// ask fails the test if the request is refused.
func (s *server) ask(method, params string) {
	s.send(fmt.Sprintf(`"id":"ask","method":%q,"params":%s`, method, params))
	if answer := s.await(`"id":"ask"`); !strings.Contains(answer, `"result":{`) && !strings.Contains(answer, `"result":[`) || strings.Contains(answer, `"isError":true`) {
		s.t.Fatalf("%s %s: %.600s", method, params, answer)
	}
}

// await returns the next message that holds a text.
func (s *server) await(text string) (message string) {
	for !strings.Contains(message, text) {
		if !s.framed {
			message = s.line()
			continue
		}
		header, err := textproto.NewReader(s.out).ReadMIMEHeader()
		s.check(err)
		length, err := strconv.Atoi(header.Get("Content-Length"))
		s.check(err)
		body := make([]byte, length)
		_, err = io.ReadFull(s.out, body)
		s.check(err)
		message = string(body)
	}
	return message
}

func (w *world) quoted(text string) []byte {
	quoted, err := json.Marshal(text)
	w.check(err)
	return quoted
}

// signIn returns what makes requests of `sluice ui` as its page does.
func (s *server) signIn() (request func(method, route string) string) {
	site, key := path.Split(strings.TrimSuffix(s.line(), "/"))
	request = func(method, route string) string {
		r, err := http.NewRequestWithContext(s.t.Context(), method, site+"api/"+route, nil)
		s.check(err)
		r.Header = http.Header{"Authorization": {"Bearer " + key}, "Origin": {strings.TrimSuffix(site, "/")}}
		response, err := http.DefaultClient.Do(r)
		s.check(err)
		body, err := io.ReadAll(response.Body)
		if s.check(cmp.Or(err, response.Body.Close())); response.StatusCode != http.StatusOK || strings.Contains(string(body), `"severity":"error"`) {
			s.t.Fatalf("%s: %s %.600s", route, response.Status, body)
		}
		return string(body)
	}
	key = request(http.MethodPost, "session")
	return request
}

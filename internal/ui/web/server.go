// Package web serves the local page. Each route opens the project afresh, calls one function and
// returns its answer as JSON.
package web

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"sluice/internal/base/finding"
	"sluice/internal/state/project"
)

//go:embed page/*.html page/*.css page/*.js
var page embed.FS

// Server is the page of one project.
type Server struct {
	root     string
	listener net.Listener
	keys     *keys
}

// Listen takes a port on the loopback interface; any free one for 0.
func Listen(p *project.Project, port int) (*Server, error) {
	if err := p.NeedPerson("open the page"); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, finding.Usage("no_port", err.Error(), "leave out --port, and any free one is taken")
	}
	return &Server{p.Root, listener, newKeys()}, nil
}

// NewLink returns an address that opens the page once.
func (s *Server) NewLink() string {
	return fmt.Sprintf("http://%s/%s/", s.listener.Addr(), s.keys.newLink())
}

// Serve answers until ctx is done.
func (s *Server) Serve(ctx context.Context) error {
	routes := http.NewServeMux()
	files, _ := fs.Sub(page, "page") // it is embedded
	routes.HandleFunc("GET /{token}/", func(w http.ResponseWriter, r *http.Request) {
		token := r.PathValue("token")
		if s.keys.isLink(token) {
			http.StripPrefix("/"+token, http.FileServerFS(files)).ServeHTTP(w, r)
		} else {
			refuse(w)
		}
	})
	routes.HandleFunc("POST /api/session", func(w http.ResponseWriter, r *http.Request) {
		key := s.keys.redeem(bearer(r))
		if key != "" {
			fmt.Fprint(w, key)
		} else {
			refuse(w)
		}
	})
	api := s.api(ctx)
	api["POST /api/handover"] = func(_ http.ResponseWriter, r *http.Request) {
		s.keys.handOver(bearer(r), r.FormValue("ticket"))
	}
	for pattern, handle := range api {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if s.keys.isSession(bearer(r)) {
				handle(w, r)
			} else {
				refuse(w)
			}
		})
	}
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { refuse(w) })
	server := &http.Server{Handler: s.guard(routes), ReadHeaderTimeout: 10 * time.Second}
	stopped := make(chan error, 1)
	context.AfterFunc(ctx, func() { stopped <- server.Shutdown(context.WithoutCancel(ctx)) })
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return <-stopped
}

// guard refuses what another site has a browser send, and keeps the page from loading or running anything but
// its own files.
func (s *Server) guard(next http.Handler) http.Handler {
	const longestRequest = 1 << 20
	address := s.listener.Addr().String()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; " +
				"img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
			"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		own := r.Host == address || r.Host == strings.Replace(address, "127.0.0.1", "localhost", 1)
		origin := r.Header.Get("Origin")
		if !own || origin != "" && origin != "http://"+r.Host {
			http.Error(w, "This page answers only to its own address.", http.StatusForbidden)
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, longestRequest)
		next.ServeHTTP(w, r)
	})
}

func bearer(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

func refuse(w http.ResponseWriter) {
	http.Error(w, "Open the link that `sluice ui` printed. Press Enter there for a new one.", http.StatusUnauthorized)
}

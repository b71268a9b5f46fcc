package web

import (
	"context"
	"encoding/json"
	"net/http"
	"path/filepath"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
	"sluice/internal/work/coordinate"
	"sluice/internal/work/decide"
	"sluice/internal/work/land"
	"sluice/internal/work/query"
	"sluice/internal/work/report"
)

// call is a request, with the project that it is about.
type call struct {
	*http.Request
	// ctx is the server's, so that closing the page cuts off no landing.
	ctx     context.Context
	project *project.Project
}

// route answers with a payload and the findings, as the command line's JSON does.
func route[T any](ctx context.Context, root string, answer func(call) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var reply struct {
			Data   T            `json:"data"`
			Status finding.List `json:"status"`
		}
		p, err := project.Open(ctx, root)
		if err == nil {
			defer p.Close()
			p.Door = "web page"
			reply.Data, err = answer(call{r, ctx, p})
		}
		reply.Status = append(finding.List{}, finding.From(err)...)
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(reply) // the page has gone
	}
}

// said turns a function's findings into the error that carries them, warnings too.
func said(found finding.List, err error) error {
	if found = append(found, finding.From(err)...); len(found) == 0 {
		return nil
	}
	return found
}

type inbox struct {
	Project string         `json:"project"`
	Items   []query.Result `json:"items"`
}

// row is a requirement as the matrix shows it.
type row struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Says    string `json:"says"`
	Feature string `json:"feature"`
	Test    string `json:"test"`
}

func (s *Server) api(ctx context.Context) map[string]http.HandlerFunc {
	decision := func(decide func(c call, target string) (*change.Change, error)) http.HandlerFunc {
		return route(ctx, s.root, func(c call) (change.State, error) {
			change, err := decide(c, c.FormValue("target"))
			if err != nil {
				return "", err
			}
			return change.Shown(), nil
		})
	}
	return map[string]http.HandlerFunc{
		"GET /api/inbox": route(ctx, s.root, func(c call) (inbox, error) {
			items, err := query.Morning(c.project)
			return inbox{filepath.Base(s.root), append([]query.Result{}, items...)}, err
		}),
		"GET /api/evidence": route(ctx, s.root, func(c call) (*query.Evidence, error) {
			return query.ShowEvidence(c.ctx, c.project, c.FormValue("id"))
		}),
		"GET /api/timeline": route(ctx, s.root, func(c call) (*query.Timeline, error) {
			return query.ShowTimeline(c.project)
		}),
		"GET /api/logs": route(ctx, s.root, func(c call) (query.Logs, error) {
			return query.ShowLogs(c.project, c.FormValue("id"), c.FormValue("name"))
		}),
		"GET /api/requirements": route(ctx, s.root, func(c call) ([]row, error) {
			all, found := query.Requirements(c.project)
			rows := make([]row, len(all))
			for i, r := range all {
				rows[i] = row{r.Requirement, r.Title, r.Says(), r.FeatureFile, r.TestArtifact}
			}
			return rows, said(found, nil)
		}),
		"GET /api/wording": route(ctx, s.root, func(c call) (query.Wording, error) {
			return query.ShowWording(c.project, c.FormValue("id"))
		}),
		"GET /api/graphs": route(ctx, s.root, func(c call) ([]query.Drawing, error) {
			return query.Graphs(c.ctx, c.project)
		}),
		"GET /api/board": route(ctx, s.root, func(c call) (coordinate.Listing, error) {
			return coordinate.List(c.ctx, c.project)
		}),
		"GET /api/report": route(ctx, s.root, func(c call) (*report.Report, error) {
			const mostRows = 30
			by, err := report.ParseDimensions([]string{c.FormValue("by")})
			if err != nil {
				return nil, err
			}
			read, found, err := report.Read(c.ctx, c.project, report.Request{By: by})
			if read != nil {
				read.Rows = read.Rows[:min(len(read.Rows), mostRows)]
			}
			return read, said(found, err)
		}),
		"POST /api/approve": decision(func(c call, target string) (*change.Change, error) {
			return decide.ApproveSeen(c.ctx, c.project, target, git.ID(c.FormValue("head")))
		}),
		"POST /api/answer": decision(func(c call, target string) (*change.Change, error) {
			return decide.Answer(c.ctx, c.project, target, c.FormValue("text"))
		}),
		"POST /api/reject": decision(func(c call, target string) (*change.Change, error) {
			return decide.Reject(c.ctx, c.project, target, c.FormValue("text"))
		}),
		"POST /api/land": route(ctx, s.root, func(c call) (change.State, error) {
			_ = c.ParseForm() // a broken form names no change
			ids := append([]string{c.FormValue("target")}, c.Form["also"]...)
			outcome, err := land.Land(c.ctx, c.project, land.Request{IDs: ids})
			return change.Landed, said(outcome.Findings, err)
		}),
	}
}

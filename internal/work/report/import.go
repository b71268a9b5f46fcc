package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/model/change"
	"sluice/internal/run/workspace"
	"sluice/internal/state/project"
	"sluice/internal/state/record"
)

// Imported is what an import came to. All but Files and Invalid count requests to a model.
type Imported struct {
	Files int `json:"files"`
	Added int `json:"added"`
	// Grown were in the log with less than they came to use, and Known with all of it.
	Grown int `json:"grown"`
	Known int `json:"known"`
	// Own belong to sessions that Sluice or gdd started, whose calls the logs have already.
	Own     int `json:"own"`
	Invalid int `json:"invalid"`
}

// answer is one request: what the log has of it, and the most that any transcript says.
type answer struct {
	logged     change.Usage
	event      *record.LogLine
	inLog, own bool
}

type importer struct {
	byID    map[string]*answer
	answers []*answer // those in the transcripts
	// ownSessions were started by Sluice or gdd, and byGDD holds the requests that gdd imported.
	ownSessions, byGDD map[string]bool
	workspaces         string
}

// Import adds to the log the usage in the Claude Code transcripts under a folder. The log itself
// says what was imported before, so an import that is cut off or repeated counts nothing twice.
func Import(ctx context.Context, p *project.Project, folder string) (*Imported, finding.List, error) {
	if err := p.NeedRepo(); err != nil {
		return nil, nil, err
	}
	files, err := transcriptsIn(folder)
	if err != nil {
		return nil, nil, err
	}
	settings, err := p.OnDisk().Settings()
	if err != nil {
		return nil, nil, err
	}
	lock, err := p.Store.Lock("import")
	if err != nil {
		return nil, nil, fmt.Errorf("open the lock on imports: %w", err)
	}
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return nil, nil, fmt.Errorf("wait for another import: %w", err)
	}
	im := importer{
		byID: map[string]*answer{}, workspaces: workspace.Home() + string(filepath.Separator),
		ownSessions: idsIn(gddFile(p, "headless_sessions.txt")), byGDD: idsIn(gddFile(p, "imported_requests.json")),
	}
	if _, err := readLog(ctx, p.Store.LogFile(), im.recall); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("read the log: %w", err)
	}
	outcome := &Imported{Files: len(files)}
	var found finding.List
	for _, file := range files {
		left, err := eachLine(ctx, file, longestTurn, im.read)
		if err != nil {
			return nil, found, fmt.Errorf("read a transcript: %w", err)
		}
		outcome.Invalid += left.count
		found = append(found, left.warning(file)...)
	}
	for events := range slices.Chunk(im.news(outcome, settings.Prices), 1000) {
		if err := p.Store.Log(events...); err != nil {
			return nil, found, fmt.Errorf("add the imported usage to the log: %w", err)
		}
	}
	return outcome, found, nil
}

// transcriptsIn lists a folder's transcripts, among them those of subagents further down.
func transcriptsIn(folder string) (files []string, err error) {
	const fix = "name the folder that holds the project's transcripts, which are .jsonl files"
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil, finding.Usage("no_folder", "there is no folder "+folder, fix)
	}
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.EqualFold(filepath.Ext(name), ".jsonl") &&
			!strings.HasPrefix(entry.Name(), "._") {
			files = append(files, filepath.Join(folder, name))
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("list the transcripts in %s: %w", folder, err)
	}
	if len(files) == 0 {
		return nil, finding.Usage("no_transcripts", folder+" holds no transcripts", fix)
	}
	return files, nil
}

// idsIn returns the ids in one of gdd's lists, whether that is lines or JSON.
func idsIn(file string) map[string]bool {
	doc, err := document.Read(document.Folder(filepath.Dir(file)), filepath.Base(file))
	if err != nil {
		return nil // most projects have none
	}
	ids := map[string]bool{}
	for id := range strings.FieldsFuncSeq(doc.Text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
	}) {
		ids[id] = true
	}
	return ids
}

// answerTo returns the answer that goes by either id.
func (im *importer) answerTo(request, message string) *answer {
	a := cmp.Or(im.byID[request], im.byID[message], &answer{})
	im.byID[request], im.byID[message] = a, a
	delete(im.byID, "")
	return a
}

func (im *importer) recall(e *entry) {
	if e.imported() {
		a := im.answerTo(e.Request, e.Message)
		a.inLog = true
		a.logged.Add(change.Usage{
			TokensIn: int64(e.TokensIn), TokensCache: int64(e.TokensCache), TokensOut: int64(e.TokensOut),
			CostUSD: e.cost(),
		})
	} else if e.Session != "" {
		im.ownSessions[e.Session] = true
	}
}

func (im *importer) read(line []byte) error {
	t, err := readTurn(line)
	if t == nil {
		return err
	}
	event := t.event()
	a := im.answerTo(event.Request, event.Message)
	// A call that is still running is not in the log yet, but its folder gives it away.
	a.own = a.own || im.ownSessions[t.Session] || strings.HasPrefix(t.Folder, im.workspaces)
	if a.event == nil {
		a.event, im.answers = &event, append(im.answers, a)
	}
	a.event.Usage = larger(a.event.Usage, event.Usage)
	return nil
}

func larger(a, b change.Usage) change.Usage {
	return change.Usage{
		TokensIn: max(a.TokensIn, b.TokensIn), TokensCache: max(a.TokensCache, b.TokensCache),
		TokensOut: max(a.TokensOut, b.TokensOut),
		CostUSD:   max(a.CostUSD, b.CostUSD),
	}
}

// news returns a line for whatever the log lacks, in order of time.
func (im *importer) news(outcome *Imported, prices map[string]config.Price) (events []record.LogLine) {
	for _, a := range im.answers {
		event, all := *a.event, larger(a.event.Usage, a.logged)
		more := change.Usage{
			TokensIn: all.TokensIn - a.logged.TokensIn, TokensCache: all.TokensCache - a.logged.TokensCache,
			TokensOut: all.TokensOut - a.logged.TokensOut,
		}
		switch {
		case a.own:
			outcome.Own++
			continue
		case a.inLog && more == change.Usage{}, im.byGDD[event.Request], im.byGDD[event.Message]:
			outcome.Known++
			continue
		case a.inLog:
			outcome.Grown++
			event.Result = resultGrown
		default:
			outcome.Added++
		}
		if event.Usage.CostUSD > 0 {
			more.CostUSD = all.CostUSD - a.logged.CostUSD
		} else {
			more.Unpriced = 1
		}
		if price, known := prices[event.Model]; known {
			more = more.Priced(&price)
		}
		event.Usage = more
		events = append(events, event)
	}
	slices.SortStableFunc(events, func(a, b record.LogLine) int { return a.At.Compare(b.At) })
	return events
}

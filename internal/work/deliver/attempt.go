package deliver

import (
	"fmt"
	"maps"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/format/board"
	"sluice/internal/model/change"
	"sluice/internal/run/agent"
	"sluice/internal/run/agentcall"
	"sluice/internal/run/job"
)

// ending is how an attempt ended, with the word for that in the log.
type ending struct {
	end              change.AttemptEnd
	word             string
	reason, feedback string
	testerFiles      map[string]git.ID
}

func failed(word, reason, feedback string) ending {
	return ending{end: change.Failed, word: word, reason: reason, feedback: feedback}
}

// readAttempt returns what a builder's call comes to, and the word for it in the log.
func (s *scheduler) readAttempt(
	c *change.Change, t *change.Task, by config.Agent, result job.Result,
) (change.Attempt, string, error) {
	said := agent.ReadHandoff(result.Text)
	attempt := change.Attempt{
		Builder: by, Commit: result.Commit, Session: sessionAfter(t.Session, result), Handoff: s.handoffOf(said),
		AnswersSeen: len(t.Answers),
	}
	var err error
	if attempt.Tree, err = s.project.Repo.TreeOf(result.Commit); err != nil {
		return attempt, "", err
	}
	if attempt.LeftOut, err = s.leftOut(t, result); err != nil {
		return attempt, "", err
	}
	how, troubled := troubleOf(result, said.Status, attempt.Handoff.Report)
	if !troubled {
		if how, err = s.endingOfWork(c, t, result.Commit); err != nil {
			return attempt, "", err
		}
	}
	attempt.End, attempt.Reason, attempt.Feedback = how.end, how.reason, how.feedback
	attempt.TesterFiles = how.testerFiles
	if c.Repeats(t, attempt) {
		return attempt, "repeated", nil
	}
	return attempt, how.word, nil
}

func (s *scheduler) handoffOf(said agent.Handoff) change.Handoff {
	handoff := change.Handoff{
		Report: finding.Tail(said.Message, 6000), Concerned: said.Status == agent.DoneWithConcerns,
		Next: finding.Head(said.Next, 1500), NotDone: said.NotDone, Decided: said.Decided, Waivers: said.Waivers,
		Covers: said.Covers,
	}
	if len(said.Decisions) > 0 && s.project.BoardFolder().Exists(board.Dir) {
		for _, decision := range said.Decisions {
			handoff.Offers = append(handoff.Offers, change.Offer{Title: decision[0], Why: decision[1]})
		}
	}
	return handoff
}

// leftOut returns what of a builder's files is not in its commit. An ignored source stays on record until a later
// attempt commits a file of that name.
func (s *scheduler) leftOut(t *change.Task, result job.Result) (change.LeftOut, error) {
	files, err := s.project.Repo.Files(result.Commit, "")
	if err != nil {
		return change.LeftOut{}, err
	}
	sources := change.IgnoredSources{}
	maps.Copy(sources, t.IgnoredSources)
	maps.Copy(sources, result.IgnoredSources)
	maps.DeleteFunc(sources, func(name string, _ git.ID) bool { return files.Exists(name) })
	return change.LeftOut{
		Ignored: result.Ignored, IgnoredSources: sources, Refused: result.Refused, Uncut: result.Uncut,
	}, nil
}

// troubleOf returns how a call ended, if that was not with finished work.
func troubleOf(result job.Result, status agent.Status, report string) (_ ending, troubled bool) {
	switch {
	case agentcall.CutOff(result):
		return ending{end: change.CutOff, word: string(result.Class)}, true
	case result.Class == job.TimedOut:
		return failed("timeout", "the builder "+result.Message,
			"It "+result.Message+" and was stopped. Go on from what it left, and finish sooner."), true
	case status == agent.NeedsContext:
		return ending{end: change.Asked, word: "needs-context", reason: "the builder asks: " + question(report)}, true
	case status == agent.Blocked:
		reason := "the builder is blocked: " + lastParagraph(report)
		return ending{end: change.Asked, word: "blocked", reason: reason}, true
	case status == agent.GaveUp:
		return failed("failed", "the builder says that it failed: "+lastParagraph(report),
			"The builder gave up, and said:\n"+report), true
	case result.Class == job.Failed:
		how := fmt.Sprintf("ended with exit code %d", result.Exit)
		said := strings.TrimSpace(finding.Tail(result.Text, 2000) + "\n" + result.Message)
		reason := strings.TrimSuffix("the builder "+how+": "+lastParagraph(result.Message), ": ")
		return failed(fmt.Sprintf("error-%d", result.Exit), reason, "The agent "+how+".\n"+said), true
	case len(result.Refused) > 0:
		return ending{end: change.BrokeGuard, word: "refused"}, true
	case result.LeftOut != "":
		return failed("left-out", "this could not be committed: "+result.LeftOut,
			"This could not be committed, and was dropped: "+result.LeftOut+
				"\nDo without it, or say why you cannot."), true
	case len(result.WithWorkspacePath) > 0:
		files := finding.Some(result.WithWorkspacePath, 10)
		return failed("tied", "the path of its workspace is written into "+files,
			"The absolute path of your workspace is written into "+files+
				". It exists in no other checkout; use relative paths."), true
	}
	return ending{}, false
}

// endingOfWork returns what a finished call comes to, by the files that it changed.
func (s *scheduler) endingOfWork(c *change.Change, t *change.Task, commit git.ID) (ending, error) {
	if t.Phase == change.Testing {
		return s.endingOfTests(c, t, commit)
	}
	changed, err := s.project.Repo.DiffCommits(t.Base, commit)
	if len(changed) == 0 {
		return ending{end: change.ChangedNothing, word: "unchanged"}, err
	}
	return ending{end: change.Finished, word: "ok"}, err
}

// endingOfTests takes what a tester wrote, if that is only tests.
func (s *scheduler) endingOfTests(c *change.Change, t *change.Task, commit git.ID) (ending, error) {
	subject, err := s.subject(c, t)
	if err != nil {
		return ending{}, err
	}
	written, err := s.project.Repo.DiffCommits(t.AttemptBase, commit)
	if err != nil {
		return ending{}, err
	}
	tests := map[string]git.ID{}
	var others []string
	for _, file := range written {
		name := s.project.FromRepo(file.Path)
		if !risk.IsTest(subject.Settings, name) || risk.Protected(subject.Settings, name) {
			others = append(others, name)
		} else if file.New.Exists() {
			tests[file.Path] = file.New.ID
		}
	}
	if len(others) > 0 {
		files := finding.Some(others, 10)
		return failed("not-tests", "the tester changed more than tests: "+files,
			"Only test files may change. Put these back: "+files), nil
	}
	return ending{end: change.WroteTests, word: "ok", testerFiles: tests}, nil
}

// sessionAfter returns the session that a call leaves, or nil if there is none worth taking up.
func sessionAfter(earlier *change.Session, result job.Result) *change.Session {
	if result.Class == job.SessionGone || result.Class == job.Broken || result.Session == "" {
		return nil
	}
	session := &change.Session{Agent: result.Agent, ID: result.Session, Totals: result.Usage}
	if earlier != nil && earlier.ID == session.ID {
		session.Totals.Add(earlier.Totals)
	}
	if session.Totals.Tokens() == 0 {
		return nil
	}
	return session
}

// question returns the paragraph with a report's last question mark.
func question(report string) string {
	if at := strings.LastIndexByte(report, '?'); at >= 0 {
		rest, _, _ := strings.Cut(report[at:], "\n\n")
		report = report[:at] + rest
	}
	return lastParagraph(report)
}

func lastParagraph(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndex(text, "\n\n")+1:]
}

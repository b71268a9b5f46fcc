package deliver

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"sluice/internal/config"
	"sluice/internal/document"
	"sluice/internal/finding"
	"sluice/internal/proc"
	"sluice/internal/project"
	"sluice/internal/record"
)

// Publish pushes the ready ones among changes and runs the pull-request command for each, if the
// settings or the flags ask for that. A failure is a warning, and the next run tries again.
func Publish(ctx context.Context, p *project.Project, request Request, changes []*record.Change) finding.List {
	var found finding.List
	for _, change := range changes {
		if change.State != record.Ready {
			continue
		}
		how, err := publishing(p, change.Target, request.Options.Overrides)
		if err == nil && how.Push {
			var done finding.List
			done, err = publish(ctx, p, how, change)
			found = append(found, done...)
		}
		if err != nil {
			found = append(found, finding.Warn("publish_failed", change.ID+" is ready, but publishing it failed: "+finding.Line(err.Error(), 400), "remove the cause, and run again"))
		}
	}
	return found
}

func publishing(p *project.Project, branch string, overrides config.Overrides) (config.Publish, error) {
	tip, err := p.Repo.Tip(branch)
	if err != nil {
		return config.Publish{}, err
	}
	settings, err := p.SettingsAt(tip)
	if err != nil {
		return config.Publish{}, err
	}
	return settings.With(overrides).Publish, nil
}

func publish(ctx context.Context, p *project.Project, how config.Publish, change *record.Change) (done finding.List, err error) {
	remote, branch := cmp.Or(how.Remote, "origin"), change.Branch()
	if pushed, _ := p.Repo.Resolve("refs/remotes/" + remote + "/" + branch); pushed != change.Tip {
		if err := needPushable(ctx, p, change); err != nil {
			return nil, err
		}
		if err := p.Repo.PushBranch(ctx, remote, branch); err != nil {
			return nil, err
		}
		done = append(done, finding.Note("pushed", "pushed "+branch+" to "+remote, ""))
	}
	// A later push brings the pull request up to date, so the command runs once for each change.
	marker, opened := filepath.Join(p.Store.ChangeDir(change.ID), "pull-request"), remote+" "+change.Created.UTC().String()
	if before, _ := os.ReadFile(marker); how.PRCommand == "" || string(before) == opened {
		return done, nil
	}
	argv, env, err := proc.Shell(how.PRCommand, proc.Values{"branch": {branch}, "req": {change.ID}})
	if err != nil {
		return done, err
	}
	said, err := proc.Cmd{Argv: argv, Dir: p.Root, Env: append(os.Environ(), env...)}.Output(ctx)
	if err != nil {
		return done, err
	}
	done = append(done, finding.Note("pull_request", finding.Line(change.ID+" has a pull request "+finding.Tail(string(said), 200), 300), ""))
	return done, document.WriteAtomic(marker, []byte(opened), false)
}

// needPushable refuses a branch that would publish more than the change's proved work.
func needPushable(ctx context.Context, p *project.Project, change *record.Change) error {
	if edited, err := p.Store.Edited(change); edited != "" || err != nil {
		return cmp.Or(err, errors.New(change.Branch()+" has changed since it was proved"))
	}
	main, err := p.Repo.Tip(change.Target)
	if err != nil {
		return err
	}
	if stands, err := p.StandsOnTarget(ctx, change, main); !stands || err != nil {
		return cmp.Or(err, errors.New(change.Target+" no longer holds the commit that it was built on"))
	}
	if refused, err := p.Unwanted(ctx, change); len(refused) > 0 || err != nil {
		return cmp.Or(err, errors.New("it adds "+refused.String()))
	}
	return nil
}

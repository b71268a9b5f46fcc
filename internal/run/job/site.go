package job

import (
	"time"

	"sluice/internal/base/config"
)

// Site is where and under which limits a project's jobs run.
type Site struct {
	Dir       string                    `json:"dir"` // the project's folder in the repository
	Workspace config.Workspace          `json:"workspace"`
	Sandbox   config.Sandbox            `json:"sandbox"`
	Timeout   time.Duration             `json:"timeout"`
	Services  map[string]config.Service `json:"services,omitempty"`
	// Hidden holds the patterns of the hidden tests, which no job may find outside its commit.
	Hidden []string `json:"hidden,omitempty"`
}

// SiteOf returns the site for a project's settings.
func SiteOf(dir string, settings *config.Settings) Site {
	return Site{
		Dir: dir, Workspace: settings.Workspace, Sandbox: settings.Sandbox, Timeout: settings.Timeout(),
		Services: settings.Services, Hidden: settings.Protect.Hidden,
	}
}

package config

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Service is a server that tests need. Each job gets one of its own.
type Service struct {
	// Start may stay in the foreground, or exit 0 and leave the server running.
	Start string `toml:"start" json:"start"`
	// Ready exits 0 while the server is healthy. Without it, an open port counts.
	Ready   string   `toml:"ready" json:"ready,omitempty"`
	Stop    string   `toml:"stop" json:"stop,omitempty"`
	Timeout Duration `toml:"timeout" json:"timeout,omitzero"`
	// Env holds variables for the job, whose values may name others as $NAME.
	Env map[string]string `toml:"env" json:"env,omitempty"`
}

// Patience returns how long the service may take to become healthy.
func (s Service) Patience() time.Duration { return cmp.Or(s.Timeout.length, time.Minute) }

// ServiceCommands returns the commands of all services, by their keys in the settings.
func (s *Settings) ServiceCommands() map[string]string {
	commands := map[string]string{}
	for name, service := range s.Services {
		commands["services."+name+".start"] = service.Start
		commands["services."+name+".ready"] = service.Ready
		commands["services."+name+".stop"] = service.Stop
	}
	maps.DeleteFunc(commands, func(_, command string) bool { return command == "" })
	return commands
}

func (c *checker) services() {
	for _, name := range slices.Sorted(maps.Keys(c.Services)) {
		key, service := "services."+name, c.Services[name]
		if !regexp.MustCompile(`^[a-z][a-z0-9_]*$`).MatchString(name) {
			c.fail(key, "cannot be part of a variable's name", "name it with small letters, digits and _")
		}
		if strings.TrimSpace(service.Start) == "" {
			c.fail(key+".start", "is missing", "give the command that starts the server")
		}
		c.command(key+".start", service.Start)
		c.command(key+".ready", service.Ready)
		c.command(key+".stop", service.Stop)
		for _, variable := range slices.Sorted(maps.Keys(service.Env)) {
			if !regexp.MustCompile(`^[A-Za-z_]\w*$`).MatchString(variable) {
				message := fmt.Sprintf("holds %q, which is no variable's name", variable)
				c.fail(key+".env", message, "use letters, digits and _")
			}
		}
	}
}

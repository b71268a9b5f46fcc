package config

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"sluice/internal/base/finding"
	"sluice/internal/base/shell"
	"sluice/internal/base/stack"
)

// checker gathers the faults of settings that parse.
type checker struct {
	*Settings
	faults finding.List
}

func (c *checker) fail(key, message, fix string) {
	c.faults = append(c.faults, c.Fault(key, "bad_setting", key+" "+message, fix))
}

func (s *Settings) check() finding.List {
	c := &checker{Settings: s}
	tables := s.AgentTables()
	for _, key := range slices.Sorted(maps.Keys(tables)) {
		c.agent(key, tables[key])
	}
	for model, price := range s.Prices {
		if min(price.Input, price.Cache, price.Output) < 0 {
			c.fail("prices."+model, "holds a negative price", "give US dollars for a million tokens")
		}
	}
	c.absolute("sandbox.writable", s.Sandbox.Writable)
	c.absolute("sandbox.readable", s.Sandbox.Readable)
	for _, suite := range s.AllSuites() {
		c.suite(suite)
	}
	for _, check := range s.AllChecks(true) {
		if strings.TrimSpace(check.Command) == "" {
			c.fail(check.Key, "is empty", "give it a command, or remove it")
		}
		c.command(check.Key, check.Command, taskPlaceholders...)
	}
	c.command("workspace.setup", s.Workspace.Setup)
	c.services()
	c.inside("workspace.copy", s.Workspace.Copy...)
	c.inside("workspace.keep", s.Workspace.Keep...)
	if s.PromptPrefixFile != "" {
		c.inside("prompt_prefix_file", s.PromptPrefixFile)
	}
	for _, name := range s.Hooks.Skip {
		c.oneOf("hooks.skip", name, "pre-commit", "pre-merge-commit", "commit-msg")
	}
	c.globs("protect.paths", s.Protect.Paths)
	c.globs("protect.hidden", s.Protect.Hidden)
	for _, step := range s.Release.All() {
		c.command(step.Key, step.Command, "version", "previous")
	}
	c.command("notify", s.Notify, "message")
	c.command("publish.pr_command", s.Publish.PRCommand, "branch", "req")
	if strings.HasPrefix(s.Publish.Remote, "-") {
		c.fail("publish.remote", "starts with a dash", "give the name of a remote, as `git remote` lists it")
	}
	for _, zone := range s.Zones {
		c.oneOf("zone.color", zone.Color, "green", "yellow", "red")
		c.globs("zone.paths", zone.Paths)
		if len(zone.Paths) == 0 {
			c.fail("zone.paths", "is missing", `add paths = ["src/payments/**"]`)
		}
	}
	if depth := s.Review.Depth; depth != "" {
		c.oneOf("review.depth", string(depth), string(Light), string(Usual), string(Thorough))
	}
	for key, value := range map[string]float64{
		"jobs": float64(s.Limits.Jobs), "attempts": float64(s.Limits.Attempts), "task_usd": s.Limits.TaskUSD,
		"task_tokens": float64(s.Limits.TaskTokens), "budget_usd": s.Limits.BudgetUSD, "disk_gb": s.Limits.DiskGB,
	} {
		if value == 0 && s.lines["limits."+key] > 0 {
			c.fail("limits."+key, "cannot be 0", "give a number above 0, or remove the line for the default")
		}
	}
	if s.Limits.negative() {
		c.fail("limits", "holds a negative number", "use 1 or more")
	}
	return c.faults
}

func (c *checker) agent(key string, agent Agent) {
	if agent.Use != "" {
		c.oneOf(key+".use", agent.Use, NativeAgents...)
	}
	if agent.Use != "" && agent.Command != "" {
		c.fail(key+".command", "and "+key+".use are both set", "keep one of them")
	}
	c.command(key+".command", agent.Command, "prompt_file", "model")
	if strings.HasPrefix(agent.Model, "-") || strings.HasPrefix(agent.Effort, "-") {
		c.fail(key, "has a model or an effort that starts with a dash", "give the bare name")
	}
	switch {
	case agent.Tier == "":
	case strings.HasPrefix(key, "tiers."):
		c.fail(key+".tier", "cannot be set in a tier", "name the agent and the model here")
	case agent.Tier == Fast && strings.HasPrefix(key, "agent.reviewer"):
		c.fail(key+".tier", `cannot be "fast", as a reviewer is at least "standard"`, `use "standard" or "capable"`)
	default:
		c.oneOf(key+".tier", string(agent.Tier), string(Fast), string(Standard), string(Capable))
	}
}

func (c *checker) suite(suite Suite) {
	key := suite.Key()
	if strings.TrimSpace(suite.Run) == "" {
		c.fail(key+".run", "is missing", "give the command that runs the tests")
		return
	}
	c.command(key+".run", suite.Run, append([]string{"report"}, taskPlaceholders...)...)
	c.command(key+".focus", suite.Focus, append([]string{"report", "files"}, taskPlaceholders...)...)
	c.command(key+".mutation", suite.Mutation, "files")
	c.globs(key+".paths", suite.Paths)
	c.globs(key+".report_files", suite.ReportFiles)
	c.inside(key+".report_files", suite.ReportFiles...)
	if suite.Focus != "" && !strings.Contains(suite.Focus, "{files}") {
		c.fail(key+".focus", "has no {files}", "put {files} where the runner takes test files")
	}
	if suite.Report == "" {
		return
	}
	var formats []string
	for _, format := range stack.Formats() {
		formats = append(formats, string(format))
	}
	isKnown := c.oneOf(key+".report", string(suite.Report), formats...)
	if !isKnown || stack.IsPrinted(suite.Report) || len(suite.ReportFiles) > 0 {
		return
	}
	for name, command := range map[string]string{".run": suite.Run, ".focus": suite.Focus} {
		if command != "" && !strings.Contains(command, "{report}") {
			const fix = "put {report} where the runner takes the report's path, or set report_files"
			c.fail(key+name, "does not say where its report goes", fix)
		}
	}
}

func (c *checker) oneOf(key, value string, allowed ...string) bool {
	if slices.Contains(allowed, value) {
		return true
	}
	fix := "use one of " + strings.Join(allowed, ", ")
	if closest := finding.Closest(value, allowed); closest != "" {
		fix = fmt.Sprintf("did you mean %q?", closest)
	}
	c.fail(key, fmt.Sprintf("cannot be %q", value), fix)
	return false
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[^$])\{([a-z_-]{3,})\}`) })

// command checks shell syntax and placeholders. Braces that resemble no placeholder are the
// command's own, as in awk '{print}'.
func (c *checker) command(key, command string, placeholders ...string) {
	if command == "" {
		return
	}
	if _, err := shell.Calls(command); err != nil {
		c.fail(key, "is not a valid shell command: "+err.Error(), "correct its quotes and brackets")
		return
	}
	if !strings.Contains(command, "{") {
		return
	}
	all := append([]string{"report", "files", "prompt_file"}, taskPlaceholders...)
	for _, match := range placeholder().FindAllStringSubmatch(command, -1) {
		closest := finding.Closest(match[1], append(all, "feature", "file", "prompt", "requirement"))
		if slices.Contains(placeholders, match[1]) || closest == "" {
			continue
		}
		fix := "it takes no placeholders"
		if len(placeholders) > 0 {
			fix = "it takes {" + strings.Join(placeholders, "}, {") + "}"
		}
		c.fail(key, "has no placeholder {"+match[1]+"}", fix)
	}
}

func (c *checker) globs(key string, patterns []string) {
	for _, pattern := range patterns {
		if pattern == "" || !doublestar.ValidatePattern(pattern) {
			const fix = `write patterns like "src/**" or "**/*.sql"`
			c.fail(key, fmt.Sprintf("holds the broken pattern %q", pattern), fix)
		}
	}
}

func (c *checker) inside(key string, names ...string) {
	for _, name := range names {
		if !filepath.IsLocal(name) || path.Clean(name) == "." {
			const fix = "use a path relative to the project's folder"
			c.fail(key, fmt.Sprintf("names %q, which is not inside the project", name), fix)
		}
	}
}

// Runnable reports what keeps these settings from proving anything, and with needAgent, from
// building anything.
func (s *Settings) Runnable(needAgent bool) error {
	faults := s.check()
	missing := func(key, code, message, fix string) {
		if other := harnessFixes[code]; s.file == HarnessFile && other != "" {
			fix = other
		} else if len(s.lines) == 0 {
			fix = "commit your " + FileName + " or run `sluice init`; or " + fix
		}
		fault := s.Fault(key, code, message, fix)
		faults = append(faults, fault.At(s.File(), fault.Line))
	}
	agents := s.AgentsInUse()
	for _, key := range slices.Sorted(maps.Keys(agents)) {
		if agent := agents[key]; needAgent && agent.Use != "" && agent.Model == "" && len(faults) == 0 {
			fix := `set model = "provider/name" in [` + key + "]"
			missing(key, "no_model", agent.Use+" has no default model, and every call names its model", fix)
		}
	}
	isUnset := func(a Agent) bool { return a.Use == "" && a.Command == "" }
	if needAgent && slices.ContainsFunc(slices.Collect(maps.Values(agents)), isUnset) {
		const fix = `under [agent], set use = "claude" or command = "my-agent {prompt_file}"; or pass --agent`
		missing("agent", "no_agent", "no agent is set", fix)
	} else if len(s.AllSuites()) == 0 {
		const fix = "under [test], set run, which `sluice init` can detect; or pass --test-cmd"
		missing("test", "no_test_command", "no test command is set, so nothing could be proved", fix)
	}
	return faults.Err()
}

func (c *checker) absolute(key string, paths []string) {
	for _, name := range paths {
		if !filepath.IsAbs(name) && !path.IsAbs(name) && name != "~" && !strings.HasPrefix(name, "~/") {
			c.fail(key, fmt.Sprintf("names %q, which is not an absolute path", name),
				"start it with / or ~/; a workspace's own folders are open anyway")
		}
	}
}

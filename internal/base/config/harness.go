package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/stack"
)

// HarnessFile holds csda's settings, which count where there is no sluice.toml.
const HarnessFile = "harness.config.yaml"

const profilesFile = ".harness/profiles.yaml"

// Files are all the files that Load may read.
var Files = []string{FileName, HarnessFile, profilesFile}

// harnessKeys maps csda's keys to the settings that they stand for.
var harnessKeys = map[string]string{
	"harness_version": "version", "agent": "agent.command", "agent_profile": "agent",
	"test_cmd": "test.run", "max_attempts": "limits.attempts",
	"prompt_prefix": "prompt_prefix", "prompt_prefix_file": "prompt_prefix_file",
	"push": "publish.push", "remote": "publish.remote", "pr_cmd": "publish.pr_command",
}

// harnessFixes says how to supply what csda's settings lack, by the finding's code.
var harnessFixes = map[string]string{
	"no_agent":        "set agent or agent_profile and commit that, pass --agent, or let `sluice init` detect one",
	"no_model":        "pass --model provider/name",
	"no_test_command": "set test_cmd and commit that, pass --test-cmd, or let `sluice init` detect it",
}

// spelling is what another file calls a setting.
type spelling struct{ file, key string }

// File returns the name of the file that the settings came from.
func (s *Settings) File() string { return cmp.Or(s.file, FileName) }

func loadHarness(source document.Source) (*Settings, error) {
	doc, err := document.Read(source, HarnessFile)
	if errors.Is(err, fs.ErrNotExist) {
		return &Settings{}, nil
	}
	if err != nil {
		return nil, asUsage(err)
	}
	root, faults := topMap(doc)
	// csda keeps every prompt, and has no attempt beyond max_attempts.
	s := &Settings{
		Version: Version, MirrorPrompts: true, Limits: Limits{Replan: new(false)},
		file: HarnessFile, lines: map[string]int{}, spelled: map[string]spelling{},
	}
	profile := ""
	for _, field := range root.Fields() {
		name, text := strings.ToLower(field.Key), strings.TrimSpace(field.Value.Text())
		key := harnessKeys[name]
		switch {
		case key == "":
			faults = append(faults, unknownHarnessKey(field))
		case len(field.Value.Fields())+len(field.Value.Items()) > 0:
			const fix = "put it on the same line, in single quotes"
			fault := finding.Usage("settings_syntax", name+" must be one value", fix)
			faults = append(faults, fault.At(HarnessFile, field.Line))
		case text != "":
			s.lines[key], s.spelled[key] = field.Line, spelling{HarnessFile, name}
			if name == "agent_profile" {
				profile = text
			} else if wanted := s.setFromHarness(name, text); wanted != "" {
				message := fmt.Sprintf("%s cannot be %q", key, text)
				faults = append(faults, s.Fault(key, "bad_setting", message, "use "+wanted))
			}
		}
	}
	if profile != "" && s.Agent.Agent == (Agent{}) {
		faults = append(faults, finding.From(s.useProfile(source, profile))...)
	}
	if faults = append(faults, s.check()...); faults.Failed() {
		slices.SortStableFunc(faults, func(a, b finding.Finding) int {
			return cmp.Or(strings.Compare(b.File, a.File), a.Line-b.Line)
		})
		return nil, faults
	}
	return s, nil
}

func unknownHarnessKey(field document.Field) finding.Finding {
	known := slices.Sorted(maps.Keys(harnessKeys))
	fix := fmt.Sprintf("the keys are %s; `sluice init` moves them to %s, which has more",
		strings.Join(known, ", "), FileName)
	if closest := finding.Closest(field.Key, known); closest != "" {
		fix = fmt.Sprintf("did you mean %q?", closest)
	}
	message := fmt.Sprintf("unknown setting %q", field.Key)
	return finding.Usage("unknown_setting", message, fix).At(HarnessFile, field.Line)
}

// setFromHarness sets one of csda's keys. If the text does not suit it, it returns what would.
func (s *Settings) setFromHarness(name, text string) (wanted string) {
	switch name {
	case "harness_version":
		if version, _ := strconv.ParseFloat(text, 64); version != 1 {
			return "1, the only version that this Sluice reads"
		}
	case "agent":
		s.Agent.Agent = agentNamed(text)
	case "test_cmd":
		s.Test = Suite{Run: text, Report: stack.FormatOf(text, "")}
	case "max_attempts":
		attempts, err := strconv.Atoi(text)
		if s.Limits.Attempts = max(attempts, 1); err != nil || attempts < 1 {
			return "a whole number, 1 or more"
		}
	case "prompt_prefix":
		s.PromptPrefix = text
	case "prompt_prefix_file":
		s.PromptPrefixFile = path.Clean(text)
	case "push":
		if s.Publish.Push = strings.EqualFold(text, "true"); !s.Publish.Push && !strings.EqualFold(text, "false") {
			return "true or false"
		}
	case "remote":
		s.Publish.Remote = text
	case "pr_cmd":
		s.Publish.PRCommand = text
	}
	return ""
}

func (s *Settings) useProfile(source document.Source, name string) error {
	doc, err := document.Read(source, profilesFile)
	if errors.Is(err, fs.ErrNotExist) {
		message := "agent needs " + profilesFile + ", which does not exist"
		return s.Fault("agent", "unknown_profile", message, "create and commit it, or set agent here")
	}
	if err != nil {
		return asUsage(err)
	}
	root, faults := topMap(doc)
	if faults != nil {
		return faults
	}
	agent := root.Get("profiles").Get(name).Get("agent")
	if strings.TrimSpace(agent.Text()) == "" {
		var names []string
		for _, field := range root.Get("profiles").Fields() {
			names = append(names, field.Key)
		}
		message := fmt.Sprintf("agent names %q, for which %s has no agent", name, profilesFile)
		fix := "add it under profiles, or choose among those there: " + cmp.Or(finding.Some(names, 10), "none")
		return s.Fault("agent", "unknown_profile", message, fix)
	}
	s.Agent.Agent = agentNamed(strings.TrimSpace(agent.Text()))
	s.lines["agent.command"] = agent.Line()
	s.spelled["agent.command"] = spelling{profilesFile, "profiles." + name + ".agent"}
	return nil
}

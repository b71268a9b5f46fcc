package setup

import (
	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// carryOverHarness lays what csda's harness.config.yaml says over the detected settings.
func carryOverHarness(files document.Source, detected *config.Settings) (finding.List, error) {
	old, err := config.Load(files)
	if err != nil || old.File() != config.HarnessFile {
		return nil, err
	}
	if old.Agent.Agent != (config.Agent{}) {
		detected.Agent.Agent = old.Agent.Agent
	}
	switch command := old.Test.Run; {
	case command == "":
	case config.PerTask(command) && detected.Test.Run != "":
		// It runs one requirement's scenarios, and cannot show that all other tests are kept.
		if detected.Checks == nil {
			detected.Checks = map[string]string{}
		}
		detected.Checks["scenarios"] = command
	default:
		detected.Test = detected.With(config.Overrides{TestCommand: command}).Test
		detected.Suites = nil
	}
	detected.PromptPrefix = old.PromptPrefix
	detected.PromptPrefixFile = old.PromptPrefixFile
	detected.MirrorPrompts = old.MirrorPrompts
	detected.Limits = old.Limits
	detected.Publish = old.Publish
	message := "this was carried over to " + config.FileName + ", and is no longer read"
	const fix = "delete it once nobody runs csda here"
	return finding.List{finding.Note("carried_over", message, fix).At(config.HarnessFile, 0)}, nil
}

// Package ruby describes RSpec and Minitest. Sluice knows their files and output, and cannot set them up.
package ruby

import "sluice/internal/base/stack/kit"

// Stack is Ruby's.
var Stack = kit.Stack{
	Failures: failures,

	TestScripts: []string{".rb"},
	Manifests:   kit.Patterns{Names: []string{"Gemfile", "Gemfile.lock", "*.gemspec"}},
	Settings:    kit.Patterns{Names: []string{".rspec"}},
	Programs: kit.Programs{
		Checkers:  []string{"rspec", "rubocop", "cucumber"},
		Launchers: []string{"rake", "bundle", "ruby"},
	},
}

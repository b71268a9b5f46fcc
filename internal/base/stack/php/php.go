// Package php describes PHPUnit. Sluice knows its files and output, and cannot set it up.
package php

import "sluice/internal/base/stack/kit"

// Stack is PHP's.
var Stack = kit.Stack{
	Failures: failures,

	Manifests: kit.Patterns{Names: []string{"composer.json", "composer.lock"}},
	Settings:  kit.Patterns{Names: []string{"phpunit.xml*"}},
	Programs: kit.Programs{
		Checkers:  []string{"phpunit", "phpstan", "pest"},
		Launchers: []string{"php", "composer"},
	},
}

version: "2"

linters:
  default: standard
  enable: [depguard, errname, errorlint, gocritic, lll, modernize, nolintlint, revive, usetesting]
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: _test\.go, linters: [lll]}
  settings:
    lll: {line-length: 120, tab-width: 4}
    nolintlint: {require-explanation: true, require-specific: true}
    depguard:
      rules:
        processes:
          files: ["!$test", "!**/internal/testkit/**", "!**/internal/base/proc/*"]
          deny: [{pkg: os/exec, desc: only internal/base/proc starts processes}]
        testkit:
          files: ["!$test", "!**/internal/testkit/**"]
          deny: [{pkg: sluice/internal/testkit/, desc: this is for tests}]
        pure:
          files: ["**/internal/model/change/*", "!$test"]
          deny: [pkg: os, pkg: io, pkg: context, pkg: log, pkg: sluice/internal/base/document]

        # Imports point down: each layer is barred from those above it.
        work:
          files: ["**/internal/work/**", "!$test"]
          deny: [pkg: sluice/internal/ui/]
        judge:
          files: ["**/internal/judge/**", "!$test"]
          deny: [pkg: sluice/internal/ui/, pkg: sluice/internal/work/]
        run:
          files: ["**/internal/run/**", "!$test"]
          deny: [pkg: sluice/internal/ui/, pkg: sluice/internal/work/, pkg: sluice/internal/judge/]
        state:
          files: ["**/internal/state/**", "!$test"]
          deny: [pkg: sluice/internal/ui/, pkg: sluice/internal/work/, pkg: sluice/internal/judge/, pkg: sluice/internal/run/]
        model:
          files: ["**/internal/model/**", "!$test"]
          deny: [pkg: sluice/internal/ui/, pkg: sluice/internal/work/, pkg: sluice/internal/judge/, pkg: sluice/internal/run/, pkg: sluice/internal/state/]
        format:
          files: ["**/internal/format/**", "!$test"]
          deny: [pkg: sluice/internal/ui/, pkg: sluice/internal/work/, pkg: sluice/internal/judge/, pkg: sluice/internal/run/, pkg: sluice/internal/state/, pkg: sluice/internal/model/]
        base:
          files: ["**/internal/base/**", "!$test"]
          deny: [pkg: sluice/internal/ui/, pkg: sluice/internal/work/, pkg: sluice/internal/judge/, pkg: sluice/internal/run/, pkg: sluice/internal/state/, pkg: sluice/internal/model/, pkg: sluice/internal/format/]

formatters:
  enable: [gofumpt]
  settings:
    gofumpt: {module-path: sluice}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

version: 2
project_name: sluice

before:
  hooks:
    - mkdir -p build/completions build/man
    - go build -trimpath -o build/sluice ./cmd/sluice
    - sh -c 'build/sluice man >build/man/sluice.1'
    - sh -c 'build/sluice completion bash >build/completions/sluice.bash'
    - sh -c 'build/sluice completion zsh >build/completions/_sluice'
    - sh -c 'build/sluice completion fish >build/completions/sluice.fish'
    - sh -c 'build/sluice completion powershell >build/completions/sluice.ps1'

env:
  - CGO_ENABLED=0

builds:
  - &build
    id: sluice
    binary: sluice
    main: ./cmd/sluice
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X sluice/internal/ui/cli.released=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: sluice-fleet
    binary: sluice-fleet
    main: ./cmd/sluice-fleet

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*
      - {src: build/completions/*, dst: completions}
      - {src: build/man/*, dst: man}

checksum:
  name_template: checksums.txt

# CHANGELOG.md is the changelog.
changelog:
  disable: true

# Sluice has no public home yet. With this, archives build from a clone of any URL.
release:
  disable: true

# goreleaser release --snapshot --clean builds everything into dist/. On a tag, leave out --snapshot.
version: 2
project_name: pooltop
# It builds from any clone, and publishes nothing.
release: {disable: true}
changelog: {disable: true}

before:
  hooks:
    - go run ./internal/dev/manual
    - sh -c "gzip -9nf .manual/man/*.1"

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/pooltop/pooltop/internal/cli.release=v{{.Version}}"]
    mod_timestamp: "{{.CommitTimestamp}}"

archives:
  - files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*.md
      - docs/alerts.yml
      - {src: .manual/man/*, dst: man}
      - {src: .manual/completions/*, dst: completions}
    format_overrides:
      - {goos: windows, formats: [zip]}

nfpms:
  - formats: [deb]
    maintainer: The pooltop authors
    license: MIT
    section: utils
    description: |-
      top for thread pools
      Shows the workers that are still busy for callers that have left: in a scenario,
      a running JVM, a service or a thread dump.
    contents:
      - {src: .manual/man/*.1.gz, dst: /usr/share/man/man1/, file_info: &readable {mode: 0644}}
      - {src: .manual/completions/pooltop.bash, dst: /usr/share/bash-completion/completions/pooltop, file_info: *readable}
      - {src: .manual/completions/pooltop.zsh, dst: /usr/share/zsh/vendor-completions/_pooltop, file_info: *readable}
      - {src: .manual/completions/pooltop.fish, dst: /usr/share/fish/vendor_completions.d/pooltop.fish, file_info: *readable}
      - {src: LICENSE, dst: /usr/share/doc/pooltop/copyright, file_info: *readable}
      - {src: docs/*.md, dst: /usr/share/doc/pooltop/, file_info: *readable}

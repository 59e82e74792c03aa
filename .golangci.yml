version: "2"

linters:
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - exhaustive
    - forbidigo
    - funlen
    - gocognit
    - gocritic
    - gosec
    - lll
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - perfsprint
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    funlen: {lines: 60, statements: -1}
    gocognit: {min-complexity: 20}
    lll: {line-length: 120, tab-width: 4}
    nolintlint: {require-explanation: true, require-specific: true}
    misspell: {locale: UK, ignore-rules: [artifact, artifacts, color, initialize, initializing, synchronized, authorization, unauthorized]}
    thelper: {tb: {name: false}}
    modernize: {disable: [stringsbuilder]}
    perfsprint: {strconcat: false, concat-loop: false}
    # Code that runs on both clocks must take its time and its chances from the run.
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)$
          msg: use the engine's clock
        - pattern: ^context\.(WithTimeout|WithDeadline|AfterFunc)
          msg: this lives on the wall clock, and misses virtual time
        - pattern: ^rand\.(Int|Uint|Float|Norm|Exp|Perm|Shuffle|N$|Read)
          msg: draw from a seeded stream
    gosec:
      # Seeded streams, small enums, and files that the user names are all by design.
      excludes: [G404, G115, G304]
    gocritic:
      enabled-checks: [ruleguard]
      settings:
        ruleguard:
          rules: ${base-path}/internal/dev/lint/rules.go
          failOn: all
  exclusions:
    presets: [std-error-handling]
    rules:
      # The clocks and the socket transports are where real time and goroutines live.
      - linters: [forbidigo, gocritic]
        text: forbidden|ruleguard
        path: _test\.go$|^(internal|ui|bench|docs)/|^engine/(serve|process/remote)/|^scenarios/internal/backend/(client|server|socket)\.go$|^scenarios/internal/host/(child|logrelay)\.go$
      - linters: [bodyclose, funlen, gocognit, gosec, perfsprint]
        path: _test\.go$

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/pooltop/pooltop]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

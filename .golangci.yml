version: "2"

run:
  build-tags: [slow, clients]

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  exclusions:
    presets:
      - std-error-handling
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: var-naming
        - name: unused-parameter
    # The layers of docs/architecture.md, from the bottom up. A rule that denies the whole
    # module lists what its packages may still import of it.
    depguard:
      rules:
        # Memories, callers and errors.
        vocabulary:
          files:
            - "${base-path}/memory/*.go"
            - "!$test"
          list-mode: strict
          allow:
            - $gostd
        # Pure rules, for any backend.
        policy:
          files:
            - "${base-path}/policy/*.go"
            - "!$test"
          list-mode: strict
          allow:
            - $gostd
            - github.com/loam-memory/loam/memory
            - github.com/zeebo/blake3
        # A store knows no rules and does no searching.
        stores:
          files:
            - "${base-path}/store/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/loam-memory/loam/memory
            - github.com/loam-memory/loam/store
            - github.com/loam-memory/loam/internal/meter
            - github.com/loam-memory/loam/internal/mention
            - github.com/loam-memory/loam/internal/upgrade
            - github.com/loam-memory/loam/internal/durable
            - github.com/loam-memory/loam/internal/storeext
          deny:
            - { pkg: github.com/loam-memory/loam, desc: that is in a higher layer }
        # Indexes and ranking. The embedding backlog is here too, so it may use job and the state registry.
        search:
          files:
            - "${base-path}/internal/search/**"
            - "${base-path}/internal/encoder/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/loam-memory/loam/memory
            - github.com/loam-memory/loam/store$
            - github.com/loam-memory/loam/embedding$
            - github.com/loam-memory/loam/internal/search
            - github.com/loam-memory/loam/internal/validity
            - github.com/loam-memory/loam/internal/storeext
            - github.com/loam-memory/loam/internal/message
            - github.com/loam-memory/loam/internal/encoder
            - github.com/loam-memory/loam/internal/cachefile
            - github.com/loam-memory/loam/internal/durable
            - github.com/loam-memory/loam/internal/job
            - github.com/loam-memory/loam/internal/core/state
          deny:
            - { pkg: github.com/loam-memory/loam, desc: that is in a higher layer }
        # The job runner.
        job:
          files:
            - "${base-path}/internal/job/**"
            - "${base-path}/internal/core/state/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/loam-memory/loam/memory
            - github.com/loam-memory/loam/internal/storeext
            - github.com/loam-memory/loam/store$
            - github.com/loam-memory/loam/internal/core/state
          deny:
            - { pkg: github.com/loam-memory/loam, desc: that is in a higher layer }
        # The kernel.
        core:
          files:
            - "${base-path}/internal/core/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/loam-memory/loam/memory
            - github.com/loam-memory/loam/policy
            - github.com/loam-memory/loam/store$
            - github.com/loam-memory/loam/embedding$
            - github.com/loam-memory/loam/internal/core
            - github.com/loam-memory/loam/internal/job
            - github.com/loam-memory/loam/internal/search
            - github.com/loam-memory/loam/internal/validity
            - github.com/loam-memory/loam/internal/cachefile
            - github.com/loam-memory/loam/internal/durable
            - github.com/loam-memory/loam/internal/meter
            - github.com/loam-memory/loam/internal/storeext
            - github.com/loam-memory/loam/internal/mention
            - github.com/loam-memory/loam/internal/redact
          deny:
            - { pkg: github.com/loam-memory/loam, desc: that is in a higher layer }
        # The root package.
        engine:
          files:
            - "${base-path}/*.go"
            - "${base-path}/internal/ingest/**"
            - "${base-path}/internal/updates/**"
            - "${base-path}/internal/briefing/**"
            - "${base-path}/internal/learn/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/loam-memory/loam/memory
            - github.com/loam-memory/loam/policy
            - github.com/loam-memory/loam/store$
            - github.com/loam-memory/loam/embedding$
            - github.com/loam-memory/loam/internal/core
            - github.com/loam-memory/loam/internal/job
            - github.com/loam-memory/loam/internal/search
            - github.com/loam-memory/loam/internal/validity
            - github.com/loam-memory/loam/internal/meter
            - github.com/loam-memory/loam/internal/importer
            - github.com/loam-memory/loam/internal/ingest
            - github.com/loam-memory/loam/internal/promotion/ledger
            - github.com/loam-memory/loam/internal/updates
            - github.com/loam-memory/loam/internal/briefing
            - github.com/loam-memory/loam/internal/learn
            - github.com/loam-memory/loam/chat
          deny:
            - { pkg: github.com/loam-memory/loam, desc: that is in a higher layer }
        # Specs and hosts work with any memory, so they import no engine.
        host:
          files:
            - "${base-path}/session/*.go"
            - "${base-path}/chat/*.go"
            - "!$test"
          list-mode: strict
          allow:
            - $gostd
            - github.com/loam-memory/loam/memory
            - github.com/loam-memory/loam/chat
            - github.com/loam-memory/loam/internal/gate
            - github.com/loam-memory/loam/internal/textfile
            - github.com/goccy/go-yaml
            - golang.org/x/text
        # What a Go program links imports no driver and no transport.
        library:
          files:
            - "${base-path}/*.go"
            - "${base-path}/conversation/**"
            - "${base-path}/promote/**"
            - "${base-path}/session/**"
            - "${base-path}/internal/core/**"
            - "${base-path}/internal/job/**"
            - "${base-path}/internal/search/**"
            - "${base-path}/internal/importer/**"
            - "${base-path}/internal/ingest/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/loam-memory/loam/internal/serve/tools
            - github.com/loam-memory/loam/internal/serve/api
          deny:
            - { pkg: github.com/loam-memory/loam/store/, desc: a program chooses its own driver }
            - { pkg: modernc.org/sqlite, desc: a program chooses its own driver }
            - { pkg: github.com/jackc, desc: a program chooses its own driver }
            - { pkg: database/sql, desc: a program chooses its own driver }
            - { pkg: github.com/loam-memory/loam/internal/cli, desc: that is a transport }
            - { pkg: github.com/loam-memory/loam/internal/serve, desc: that is a transport }
            - { pkg: github.com/loam-memory/loam/internal/coding, desc: that is a transport }
            - { pkg: github.com/modelcontextprotocol, desc: that is a transport }
            - { pkg: github.com/spf13, desc: that is a transport }
            - { pkg: net/http, desc: that is a transport }
        # A transport parses, calls and prints.
        transports:
          files:
            - "${base-path}/internal/cli/**"
            - "${base-path}/internal/coding/**"
            - "${base-path}/internal/serve/mcp/**"
            - "${base-path}/internal/serve/tools/**"
            - "${base-path}/internal/serve/web/**"
            - "!$test"
          list-mode: lax
          deny:
            - { pkg: github.com/loam-memory/loam/store$, desc: the engine checks the caller }
            - { pkg: github.com/loam-memory/loam/internal/search/index, desc: the engine checks the caller }

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/loam-memory/loam]

issues:
  max-same-issues: 0

version: "2"

run:
  build-tags: [slow]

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
    # The layers of docs/architecture.md.
    depguard:
      rules:
        vocabulary:
          files: ["**/memory/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        policy:
          files: ["**/policy/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/loam-memory/loam/memory, github.com/zeebo/blake3]
        host:
          files: ["**/session/*.go", "**/chat/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/loam-memory/loam/memory, github.com/loam-memory/loam/chat, github.com/loam-memory/loam/internal/gate, github.com/goccy/go-yaml, golang.org/x/text]
        stores:
          files: ["**/store/**", "!$test"]
          list-mode: lax
          allow: [github.com/loam-memory/loam/memory, github.com/loam-memory/loam/store, github.com/loam-memory/loam/internal/meter]
          deny:
            - pkg: github.com/loam-memory/loam
              desc: a store knows no rules and does no searching
        engine:
          files: ["$all", "!$test", "!**/store/**", "!**/cmd/**", "!**/bench/**", "!**/examples/**", "!**/internal/cli/**", "!**/internal/mcp/**", "!**/internal/pgtest/**", "!**/internal/server/**", "!**/internal/api/**", "!**/client/**", "!**/internal/hub/**", "!**/internal/llm/**", "!**/internal/web/**", "!**/internal/forge/**", "!**/embedding/remote/**"]
          list-mode: lax
          deny:
            - { pkg: github.com/loam-memory/loam/store/, desc: the engine imports no driver }
            - { pkg: modernc.org/sqlite, desc: the engine imports no driver }
            - { pkg: github.com/jackc, desc: the engine imports no driver }
            - { pkg: database/sql, desc: the engine imports no driver }
            - { pkg: github.com/loam-memory/loam/internal/cli, desc: the engine imports no transport }
            - { pkg: github.com/loam-memory/loam/internal/mcp, desc: the engine imports no transport }
            - { pkg: github.com/modelcontextprotocol, desc: the engine imports no transport }
            - { pkg: github.com/spf13, desc: the engine imports no transport }
            - { pkg: net/http, desc: the engine imports no transport }
        transports:
          files: ["**/internal/cli/*.go", "**/internal/mcp/*.go", "**/internal/tools/*.go", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/loam-memory/loam/store$, desc: "go through the engine, which checks the caller" }
            - { pkg: github.com/loam-memory/loam/internal/index, desc: "go through the engine, which checks the caller" }

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/loam-memory/loam]

issues:
  max-same-issues: 0

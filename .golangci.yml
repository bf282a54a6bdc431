version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - reassign
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    # cmd -> adapter -> executor -> results -> discovery, and executor -> testpage.
    depguard:
      rules:
        adapter:
          files: ["${config-path}/adapter/**"]
          deny:
            - { pkg: footlight/cmd, desc: &direction "imports run one way: see docs/architecture.md" }
            - { pkg: footlight/testpage, desc: *direction }
        executor:
          files: ["${config-path}/executor/**"]
          deny:
            - { pkg: footlight/cmd, desc: *direction }
            - { pkg: footlight/adapter, desc: *direction }
        results:
          files: ["${config-path}/results/**"]
          deny:
            - { pkg: footlight/cmd, desc: *direction }
            - { pkg: footlight/adapter, desc: *direction }
            - { pkg: footlight/executor, desc: *direction }
            - { pkg: footlight/testpage, desc: *direction }
        discovery:
          files: ["${config-path}/discovery/**"]
          deny:
            - { pkg: footlight/cmd, desc: *direction }
            - { pkg: footlight/adapter, desc: *direction }
            - { pkg: footlight/executor, desc: *direction }
            - { pkg: footlight/results, desc: *direction }
            - { pkg: footlight/testpage, desc: *direction }
        testpage:
          files: ["${config-path}/testpage/**"]
          deny:
            - { pkg: footlight/cmd, desc: *direction }
            - { pkg: footlight/adapter, desc: *direction }
            - { pkg: footlight/executor, desc: *direction }
            - { pkg: footlight/results, desc: *direction }
            - { pkg: footlight/discovery, desc: *direction }
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

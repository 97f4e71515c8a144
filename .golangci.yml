version: "2"

run:
  # Several checkouts may be linted at once.
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gochecknoinits
    - gocritic
    - nilnesserr
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    errcheck:
      exclude-functions:
        # After a commit, or with another error on its way, a rollback has nothing to add.
        - (github.com/jackc/pgx/v5.Tx).Rollback
    staticcheck:
      # Errors may begin with a product's name.
      checks: [all, -ST1000, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022]
    depguard:
      rules:
        store:
          files: ["**/store/**", "!$test"]
          deny:
            - { pkg: net/http, desc: rules know no transport }
            - { pkg: github.com/a-h/templ, desc: rules know no page }
            - { pkg: github.com/hibiken/asynq, desc: rules know no queue }
            - { pkg: surtido/handlers, desc: the store is below the handlers }
            - { pkg: surtido/views, desc: the store is below the views }
            - { pkg: surtido/web, desc: the store is below the gateway }
            - { pkg: surtido/workers, desc: the store is below the workers }
        model:
          files: ["**/store/model/**", "!$test"]
          deny:
            - { pkg: github.com/jackc/pgx, desc: the model is pure }
            - { pkg: github.com/redis, desc: the model is pure }
        adapters:
          files: ["**/handlers/**", "**/views/**", "**/web/**", "**/workers/**", "!$test"]
          deny:
            - { pkg: github.com/jackc/pgx, desc: SQL lives in the store }
            - { pkg: database/sql, desc: SQL lives in the store }
        views:
          files: ["**/views/**", "!$test"]
          deny:
            - { pkg: surtido/handlers, desc: a view renders what it is given }
            - { pkg: surtido/workers, desc: a view renders what it is given }
        product:
          files: ["!$test", "!**/internal/testenv/**", "!**/*test/**"]
          deny:
            - { pkg: surtido/internal/testenv, desc: only tests may use it }
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

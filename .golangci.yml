version: "2"

linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, intrange, misspell, nilerr, rowserrcheck, sqlclosecheck, unconvert, unparam, usestdlibvars]
  settings:
    # Imports point one way. From the bottom up, each rule names all of Andon that its files may import.
    depguard:
      rules:
        pure:
          files: ["**/internal/task/*.go", "**/internal/stream/*.go", "**/internal/health/*.go", "**/internal/{cardspec,diff,input,logscan,prompt}/*.go", "!$test"]
          deny:
            - {pkg: database/sql, desc: rules know no storage}
            - {pkg: net/http, desc: rules know no network}
            - {pkg: math/rand, desc: chance is passed in}
            - {pkg: crypto/rand, desc: chance is passed in}
            - {pkg: os, desc: rules know no files}
        leaves:
          files: ["**/internal/{backoff,diff,fault,graph,realpath,search,secret,syntax,text,wait}/*.go", "**/static/*.go", "**/web/sse/*.go"]
          <<: &only {list-mode: lax, deny: [{pkg: andon/, desc: imports point one way}]}
        proc:
          files: ["**/internal/proc/*.go"]
          <<: *only
          allow: [andon/internal/wait]
        basics:
          files: ["**/internal/{access,crontab,input,limit,logscan}/*.go"]
          <<: *only
          allow: [andon/internal/fault, andon/internal/limit, andon/internal/text]
        rules:
          files: ["**/internal/{task,stream,health,cardspec,prompt}/*.go"]
          <<: *only
          allow: [andon/internal/backoff, andon/internal/diff, andon/internal/fault, andon/internal/input, andon/internal/limit, andon/internal/logscan, andon/internal/secret, andon/internal/text, andon/internal/task, andon/internal/stream]
        hook:
          files: ["**/internal/hook/*.go"]
          <<: *only
          allow: [andon/internal/access, andon/internal/fault, andon/internal/limit, andon/internal/secret, andon/internal/task, andon/internal/stream]
        openid:
          files: ["**/internal/openid/*.go"]
          <<: *only
          allow: [andon/internal/access, andon/internal/fault, andon/internal/text]
        formats:
          files: ["**/internal/{config,rundir,wire}/**.go"]
          <<: *only
          allow: [andon/internal/access, andon/internal/cardspec, andon/internal/crontab, andon/internal/diff, andon/internal/fault, andon/internal/input, andon/internal/limit, andon/internal/secret, andon/internal/text, andon/internal/task, andon/internal/stream, andon/internal/health, andon/internal/hook, andon/internal/realpath, andon/internal/remove, andon/internal/rundir, andon/internal/wait]
        store:
          files: ["**/store/*.go"]
          <<: *only
          allow: [andon/internal/]
        store-sources:
          files: ["**/store/*.go", "!$test"]
          deny: [{pkg: reflect, desc: bindings convert and compare values without reflection}]
        store-importers:
          files: ["**/store/*.go"]
          deny: [{pkg: andon/internal/hermes, desc: the store knows no other program}]
        hermes:
          files: ["**/internal/hermes/**.go"]
          <<: *only
          allow: [andon/internal/, andon/store]
        forge:
          files: ["**/dispatcher/forge/**.go"]
          <<: *only
          allow: [andon/internal/, andon/dispatcher/forge]
        sandbox:
          files: ["**/dispatcher/sandbox/*.go"]
          <<: *only
          allow: [andon/internal/proc, andon/internal/realpath, andon/internal/text]
        keeper:
          files: ["**/dispatcher/{keeper,agent,worktree}/*.go"]
          <<: *only
          allow: [andon/internal/, andon/dispatcher/agent, andon/dispatcher/forge, andon/dispatcher/sandbox, andon/dispatcher/worktree]
        delivery:
          files: ["**/dispatcher/delivery/*.go"]
          <<: *only
          allow: [andon/internal/, andon/store]
        dispatcher:
          files: ["**/dispatcher/*.go"]
          <<: *only
          allow: [andon/internal/, andon/store, andon/dispatcher/keeper, andon/dispatcher/agent, andon/dispatcher/forge, andon/dispatcher/sandbox, andon/dispatcher/worktree]
        doctor:
          files: ["**/dispatcher/doctor/*.go"]
          <<: *only
          allow: [andon/internal/, andon/dispatcher]
        templates:
          files: ["**/templates/*.go"]
          <<: *only
          allow: [andon/internal/, andon/store, andon/static]
        api:
          files: ["**/web/{api,permit,redact}/*.go"]
          <<: *only
          allow: [andon/internal/, andon/store, andon/web/permit, andon/web/redact, andon/web/sse]
        web:
          files: ["**/web/*.go"]
          <<: *only
          allow: [andon/internal/, andon/store, andon/static, andon/templates, andon/web/]
        client:
          files: ["**/cli/{client,tools}/*.go"]
          <<: *only
          allow: [andon/internal/, andon/cli/client]
        folder:
          files: ["**/cli/folder/*.go"]
          <<: *only
          allow: [andon/internal/, andon/store]
        serve:
          files: ["**/cli/serve/*.go"]
          <<: *only
          allow: [andon/internal/, andon/store, andon/dispatcher, andon/web, andon/cli/folder]
        cli:
          files: ["**/cli/*.go", "**/cli/demo/*.go"]
          <<: *only
          allow: [andon/internal/, andon/cli/, andon/dispatcher/keeper, andon/dispatcher/sandbox, andon/dispatcher/worktree]
        huma:
          files: ["!**/web/api/*.go"]
          deny: [{pkg: github.com/danielgtaylor/huma, desc: only web/api knows huma}]
  exclusions:
    generated: lax
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [andon]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

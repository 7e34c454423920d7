version: "2"

linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, intrange, misspell, nilerr, rowserrcheck, sqlclosecheck, unconvert, unparam, usestdlibvars]
  settings:
    # Imports point one way: cli, web, templates, static, dispatcher, store, internal.
    depguard:
      rules:
        pure:
          files: ["**/internal/task/*.go", "**/internal/stream/*.go", "**/internal/health/*.go", "!$test"]
          deny:
            - {pkg: database/sql, desc: rules know no storage}
            - {pkg: net/http, desc: rules know no network}
            - {pkg: math/rand, desc: chance is passed in}
            - {pkg: crypto/rand, desc: chance is passed in}
            - {pkg: os, desc: rules know no files}
        internal:
          files: ["**/internal/**/*.go", "!**/internal/e2e/*.go"]
          deny: [{pkg: andon/cli}, {pkg: andon/web}, {pkg: andon/templates}, {pkg: andon/dispatcher}, {pkg: andon/store}]
        store:
          files: ["**/store/*.go"]
          deny: [{pkg: andon/cli}, {pkg: andon/web}, {pkg: andon/templates}, {pkg: andon/dispatcher}]
        dispatcher:
          files: ["**/dispatcher/*.go", "**/dispatcher/**/*.go"]
          deny: [{pkg: andon/cli}, {pkg: andon/web}, {pkg: andon/templates}]
        templates:
          files: ["**/templates/*.go"]
          deny: [{pkg: andon/cli}, {pkg: andon/web}]
        web:
          files: ["**/web/*.go", "**/web/**/*.go"]
          deny: [{pkg: andon/cli}, {pkg: andon/dispatcher}]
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

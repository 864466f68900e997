version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, nilerr, nolintlint, revive, unconvert]
  settings:
    errcheck:
      exclude-functions: ["(hash.Hash).Write"]
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        only-cmd-knows-the-command-line:
          files: ["**/pkg/**"]
          deny:
            - {pkg: github.com/urfave/cli, desc: only cmd reads flags}
        only-store-knows-go-git:
          files: ["$all", "!**/pkg/store/**"]
          deny:
            - {pkg: github.com/go-git, desc: use pkg/store}
        model:
          list-mode: lax
          files: ["**/pkg/corpus/**", "**/pkg/rdf/**", "**/pkg/text/**", "**/pkg/problem/**", "!$test"]
          allow:
            - github.com/gild-corpus/gild/pkg/problem
            - github.com/gild-corpus/gild/pkg/rdf
            - github.com/gild-corpus/gild/pkg/text
          deny:
            - {pkg: github.com/gild-corpus/gild/pkg/, desc: the model depends on nothing above it}
        formats:
          files: ["**/pkg/format/**", "**/pkg/kb/**", "**/pkg/metadata/**", "**/pkg/internal/align/**", "**/pkg/internal/delimited/**",
            "**/pkg/internal/facts/**", "**/pkg/internal/lines/**", "**/pkg/internal/tokens/**", "!$test"]
          deny:
            - {pkg: github.com/gild-corpus/gild/pkg/diff, desc: formats know only the model}
            - {pkg: github.com/gild-corpus/gild/pkg/lens, desc: formats know only the model}
            - {pkg: github.com/gild-corpus/gild/pkg/store, desc: formats know only the model}
            - {pkg: github.com/gild-corpus/gild/pkg/source, desc: formats know only the model}
            - {pkg: github.com/gild-corpus/gild/pkg/repo, desc: formats know only the model}
        pure:
          files: ["**/pkg/diff/**", "**/pkg/merge/**", "**/pkg/edit/**", "**/pkg/lens/**", "**/pkg/lint/**", "**/pkg/review/**", "**/pkg/agree/**", "**/pkg/score/**", "!$test"]
          deny:
            - {pkg: github.com/gild-corpus/gild/pkg/store, desc: "documents in, results out"}
            - {pkg: github.com/gild-corpus/gild/pkg/source, desc: "documents in, results out"}
            - {pkg: github.com/gild-corpus/gild/pkg/repo, desc: "documents in, results out"}
        repo-does-not-judge:
          files: ["**/pkg/repo/**", "**/pkg/source/**", "!$test"]
          deny:
            - {pkg: github.com/gild-corpus/gild/pkg/score, desc: that is for pkg/judge}
            - {pkg: github.com/gild-corpus/gild/pkg/lint, desc: that is for pkg/judge}
            - {pkg: github.com/gild-corpus/gild/pkg/agree, desc: that is for pkg/judge}
            - {pkg: github.com/gild-corpus/gild/pkg/judge, desc: judge is built on these}
        web:
          files: ["**/pkg/web/**", "!$test"]
          deny:
            - {pkg: github.com/gild-corpus/gild/pkg/release, desc: citations are in pkg/cite}
            - {pkg: github.com/gild-corpus/gild/pkg/publish, desc: pages send nothing}
        render:
          files: ["**/cmd/gild/internal/**"]
          deny:
            - {pkg: github.com/urfave/cli, desc: rendering takes results and no flags}
        one-of-each:
          files: ["**/pkg/**", "!**/pkg/internal/httpclient/**", "!$test"]
          deny:
            - {pkg: github.com/cenkalti/backoff, desc: use pkg/internal/httpclient}
            - {pkg: encoding/csv, desc: use pkg/internal/delimited}
        below-the-user:
          files: ["**/pkg/store/**", "**/pkg/source/**", "!$test"]
          deny:
            - {pkg: github.com/gild-corpus/gild/pkg/repo, desc: repo is built on these}
            - {pkg: github.com/gild-corpus/gild/pkg/release, desc: release is built on these}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

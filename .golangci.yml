version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable: [errorlint, gocognit, ineffassign, misspell, nilerr, unconvert, unparam, wastedassign]
  settings:
    gocognit:
      min-complexity: 40
    errcheck:
      # Closing a file that was only read, and removing a draft, have nothing to report.
      exclude-functions: [(*os.File).Close, os.Remove]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nilerr
    - unconvert
    - wastedassign
  settings:
    errcheck:
      # Text for a person goes through a buffered writer whose Flush is checked.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    forbidigo:
      forbid:
        - pattern: ^rapid\.(Make)?Check$
          msg: use property.Check, which fixes the seed
    misspell:
      ignore-rules: [cancelled]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

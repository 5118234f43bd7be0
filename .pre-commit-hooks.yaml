- id: incmap
  name: incmap check
  description: Fail on a new include cycle, and on the rules in .incmap.toml.
  entry: incmap check --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"

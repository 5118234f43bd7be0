- id: incmap
  name: incmap check
  description: Fail on a new include cycle, and on the rules in .incmap.toml.
  entry: incmap check --since HEAD
  language: python
  pass_filenames: false
  always_run: true

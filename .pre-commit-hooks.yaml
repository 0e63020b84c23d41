- id: garzone-lint
  name: garzone lint
  description: Checks style sheets and .pen designs against the design tokens.
  entry: garzone lint
  language: python
  files: (?i)\.(css|pen)$
  # Garzone checks files in parallel by itself, and prints one summary.
  require_serial: true

- id: garzone-lint
  name: garzone lint
  description: Checks style sheets, markup, scripts and .pen designs against the design tokens.
  entry: garzone lint --changed
  language: python
  # Also token files and garzone.toml, after whose change the whole project is checked.
  files: (?i)(\.(p?css|postcss|s[ac]ss|less|qss|o[bv]t|oha|html?|vue|svelte|astro|[cm]?[jt]s|[jt]sx|pen|json[5c]?|tokens)|garzone\.toml)$
  # Garzone checks files in parallel by itself, and prints one summary.
  require_serial: true

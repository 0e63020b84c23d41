// main.js FILE...: the one rule that asks for variables, over each file in its own syntax.

import stylelint from "stylelint";
import strictValue from "stylelint-declaration-strict-value";

const properties = ["/color$/", "/^(padding|margin)/", "gap", "border-radius", "font-size"];
const ignoreValues = ["0", "auto", "inherit", "transparent", "currentColor"];
const syntaxes = {
  "postcss-scss": "scss",
  "postcss-less": "less",
  "postcss-html": "{html,vue,svelte,astro}",
  "postcss-styled-syntax": "{js,jsx,ts,tsx}",
};
const config = {
  plugins: [strictValue],
  rules: { "scale-unlimited/declaration-strict-value": [properties, { ignoreValues }] },
  overrides: Object.entries(syntaxes).map(([customSyntax, ends]) => ({
    files: [`${process.cwd()}/**/*.${ends}`],
    customSyntax,
  })),
};

const { results } = await stylelint.lint({
  files: process.argv.slice(2),
  config,
  configBasedir: import.meta.dirname,
  formatter: () => "",
});
const warnings = results.flatMap((result) => result.warnings);
const findings = warnings.filter(({ rule }) => rule in config.rules).length;
console.log(JSON.stringify({ files: results.length, findings }));

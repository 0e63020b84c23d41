// main.js FILE...: the plugin's cheapest rule about tokens, which needs no theme.

import parser from "@typescript-eslint/parser";
import { ESLint } from "eslint";
import tailwindcss from "eslint-plugin-tailwindcss";

const RULE = "tailwindcss/no-arbitrary-value";

const eslint = new ESLint({
  overrideConfigFile: true,
  allowInlineConfig: false,
  overrideConfig: {
    files: ["**/*.{js,jsx,ts,tsx}"],
    languageOptions: { parser },
    plugins: { tailwindcss },
    settings: { tailwindcss: { cssConfigPath: `${import.meta.dirname}/theme.css` } },
    rules: { [RULE]: "error" },
  },
});
const results = await eslint.lintFiles(process.argv.slice(2));
const findings = results.flatMap((result) => result.messages).filter(({ ruleId }) => ruleId === RULE).length;
console.log(JSON.stringify({ files: results.length, findings }));

// What a file's styles compute to, by the real compilers and with every definition of each variable.
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { readFileSync } from "node:fs";
import { transform } from "@astrojs/compiler";
import { parse as parseVue } from "@vue/compiler-sfc";
import { formatHex8, parse as parseColor } from "culori";
import less from "less";
import postcss from "postcss";
import * as sass from "sass";
import { parse as parseSvelte } from "svelte/compiler";
import tailwind3 from "tailwind3";
import { compile as tailwind4 } from "tailwindcss";
import { blocksOf, extensionOf, parseCode, parseSheet, placesOf } from "./places.js";

const require = createRequire(import.meta.url);
const compiledValues = new Map();

/** Throws unless the file's own parsers take it. */
export async function parse(file, text) {
  const errors = [];
  if (extensionOf(file) === "vue") errors.push(...parseVue(text).errors);
  if (extensionOf(file) === "svelte") parseSvelte(text.replace(/<style lang.*<\/style>/s, ""));
  if (extensionOf(file) === "astro") errors.push(...(await transform(text)).diagnostics.filter(({ severity }) => severity === 1));
  for (const block of blocksOf(file, text)) {
    if (block.isSheet) parseSheet(block);
    else if (block.language !== "json" && !block.isTemplate) errors.push(...parseCode(block).errors);
  }
  if (errors.length) throw errors[0];
}

/** A block as CSS. What it imports from packages, which are not installed, counts as empty. */
async function compiled(file, block) {
  if (block.language === "scss") {
    const importers = [{ canonicalize: (url) => new URL(`none:${encodeURIComponent(url)}`), load: () => ({ contents: "", syntax: "scss" }) }];
    return postcss.parse(sass.compileString(block.text, { url: pathToFileURL(file), importers, logger: sass.Logger.silent }).css);
  }
  if (block.language !== "less") return parseSheet(block);
  const text = block.text.replace(/^@import.*(~|url\().*$/gm, "");
  return postcss.parse((await less.render(text, { filename: file })).css);
}

function declarationsIn(root) {
  const all = [];
  root.walkDecls(({ prop, value, important, parent }) => {
    const heads = [];
    for (let rule = parent; rule.type !== "root"; rule = rule.parent) heads.unshift(rule.selector ?? `@${rule.name} ${rule.params}`);
    all.push({ name: prop, value: value + (important ? " !important" : ""), scope: heads.filter((head) => !/^@layer/.test(head)).join(" ").trim() });
  });
  return all;
}

/** Gives the declarations of a class, by Tailwind itself with the app's theme. */
export async function classCompiler(folder, setup) {
  const file = path.join(folder, setup);
  const isUtility = ({ scope }) => scope.includes(".");
  if (extensionOf(file) === "css") {
    const loadStylesheet = async (name, base) => {
      const found = name === "tailwindcss" ? require.resolve("tailwindcss/index.css") : name.startsWith(".") && path.join(base, name);
      return { base: found ? path.dirname(found) : base, content: found ? readFileSync(found, "utf8") : "" };
    };
    const options = { base: path.dirname(file), loadStylesheet, loadModule: async () => ({ module: () => {} }) };
    const build = async (words) => declarationsIn(postcss.parse((await tailwind4(readFileSync(file, "utf8"), options)).build(words)));
    const shared = new Set((await build([])).map(JSON.stringify));
    return async (word) => {
      const all = (await build([word])).filter((one) => !shared.has(JSON.stringify(one)));
      return { own: all.filter(isUtility), theme: all.filter(({ scope }) => scope.startsWith(":root")) };
    };
  }
  // Only the literal `theme` is taken, since the config's plugins and presets are not installed.
  const text = readFileSync(file, "utf8");
  let theme = {};
  JSON.stringify(parseCode({ language: "ts", text }).program, (_, node) => {
    if (node?.key?.name !== "theme") return node;
    theme = new Function(`return ${text.slice(node.value.start, node.value.end).replace(/\.\.\.[\w.]+/g, "")}`)();
  });
  return async (word) => {
    const { root } = await postcss(tailwind3({ theme, content: [{ raw: word }] })).process("@tailwind utilities", { from: undefined });
    return { own: declarationsIn(root), theme: [] };
  };
}

/** A partial that does not compile alone. Each of its values is compiled beside the app's variables, if it can be. */
async function compiledByValue(block, variables) {
  const [root, file] = [parseSheet(block), variables.find((one) => extensionOf(one) === block.language)];
  const values = [];
  root.walkDecls((one) => void (file && /[$@]/.test(one.value) && values.push(one)));
  for (const one of values) {
    const text = `@import "${file}"; a { b: ${one.value.replace(/[\w-]+\.(?=\$)/g, "")} }`;
    if (!compiledValues.has(text)) compiledValues.set(text, await compiled(`${file}.value`, { ...block, text }).catch(() => null));
    one.value = compiledValues.get(text)?.last?.last?.value ?? one.value;
  }
  return root;
}

/** The declarations of a file's sheets. `variables` are the token files. */
export async function sheetDeclarations(file, text, variables = []) {
  const roots = blocksOf(file, text).filter(({ isSheet }) => isSheet).map((block) => compiled(file, block).catch(() => compiledByValue(block, variables)));
  return (await Promise.all(roots)).flatMap(declarationsIn);
}

/** Every value that `value` may have in `scope`, with colours in one notation. */
function outcomes(value, scope, definitions, depth = 0) {
  const use = depth < 20 && value.match(/var\((--[\w-]+)\)/);
  if (!use) {
    const plain = value.replace(/#\w+|(rgb|hsl)a?\([^()]*\)|\b[a-z]+\b/gi, (word) => (/^[\da-f]+$/i.test(word) ? word : formatHex8(parseColor(word.toLowerCase())) ?? word));
    return [plain.replace(/\s+/g, " ").replace(/\b0\./g, ".")];
  }
  const all = definitions.get(use[1]) ?? [];
  const reaches = (one) => /(^|, ?)(:root|html|body|@theme.*|@OBSThemeVars)(,|$)/s.test(one.scope) || (one.scope && scope.startsWith(one.scope) && !/^[\w-]/.test(scope.slice(one.scope.length)));
  const values = new Set([...all.map((one) => one.value), ...(all.some(reaches) ? [] : [`unset(${use[1]})`])]);
  return [...new Set([...values].flatMap((one) => outcomes(value.replaceAll(use[0], () => one), scope, definitions, depth + 1)))];
}

/** Says how each style differs between two texts of a file. An edit that cannot be evaluated counts as a difference. */
export async function differences(file, texts, { definitions, variables, compileClass }) {
  const sides = [];
  for (const text of texts) {
    const places = placesOf(file, text, Boolean(compileClass)).filter(({ form }) => form !== "sheet");
    let rest = text;
    for (const { start, end } of places.toReversed()) rest = rest.slice(0, start) + rest.slice(end);
    for (const block of blocksOf(file, rest).filter(({ isSheet }) => isSheet)) rest = rest.replace(block.text, "");
    const inline = places.map(({ name, value, word, form }) => {
      return word ? { word } : { name, scope: "", value: form === "object" ? value.replace(/^["'`]|["'`]$/g, "").replace(/^[\d.]+$/, "$&px") : value };
    });
    sides.push({ rest, styles: [...(await sheetDeclarations(file, text, variables)), ...inline] });
  }
  const [before, after] = sides;
  if (before.rest !== after.rest || before.styles.length !== after.styles.length) return ["an edit outside the known places"];
  const computed = async (style) => {
    const { own, theme } = style.word ? await compileClass(style.word) : { own: [style], theme: [] };
    const known = theme.length ? new Map([...Map.groupBy(theme, ({ name }) => name), ...definitions]) : definitions;
    return own.map(({ name, value, scope }) => `${name}: ${outcomes(value, scope, known).sort().join(" or ")}`).join("; ") || style.word;
  };
  const found = [];
  for (const [index, old] of before.styles.entries()) {
    const now = after.styles[index];
    if (old.word === now.word && old.value === now.value) continue;
    const [was, is] = [await computed(old), await computed(now)];
    if (was !== is) found.push(`${was} became ${is}`);
  }
  return found;
}

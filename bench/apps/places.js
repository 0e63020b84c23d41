// Finds where an app sets a colour, a space, a radius or a font size, with PostCSS and Babel. It shares nothing with Garzone.
import { parse as parseScript, parseExpression } from "@babel/parser";
import { parse as parseColor } from "culori";
import postcss from "postcss";
import less from "postcss-less";
import scss from "postcss-scss";

const SHEETS = { css: postcss, pcss: scss, qss: postcss, obt: postcss, ovt: postcss, scss, postcss: scss, less };
const SCRIPTS = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"];
const MARKUP = ["html", "vue", "svelte", "astro"];
const PROPERTIES = {
  color: /^([a-z-]+-)?color$|^(fill|stroke|background|outline|(box|text)-shadow|border(-(top|right|bottom|left|inline|block)(-start|-end)?)?)$/,
  spacing: /^(padding|margin)(-[a-z-]+)?$|^((row|column|grid)-)?gap$/,
  radius: /^border(-[a-z-]+)?-radius$/,
  "font-size": /^font-size$/,
};
const UTILITIES = {
  "font-size": /^(text)-(\d?x[sl]|sm|base|lg|\[[\d.]+\w+\])$/,
  spacing: /^([pm][trblxyse]?|gap(?:-[xy])?|space-[xy])-([\d.]+|px|\[.*\])$/,
  radius: /^(rounded(?:-[trblse]{1,2})?)(?:-(\w+|\[.*\]))?$/,
  color: /^(bg|text|border(?:-[trblxyse])?|divide|ring|outline|fill|stroke|from|via|to)-(?![trblxyse](?:-|$))([a-z][\w-]*|\[(?:#|rgb|hsl|var).*\])(\/\d+)?$/,
};
const NO_COLOR = /^(left|right|center|justify|start|end|(no)?wrap|balance|pretty|ellipsis|clip|none|solid|dashed|dotted|double|hidden|collapse|separate|spacing|offset|inset|opacity|gradient|linear|radial|cover|contain|no|repeat|top|bottom|fixed|blend|origin|box)\b/;

export const extensionOf = (file) => file.slice(file.lastIndexOf(".") + 1);
export const isCode = (file) => [...Object.keys(SHEETS), ...SCRIPTS, ...MARKUP].includes(extensionOf(file));
const measureOf = (property) => /^[a-z]/.test(property) && Object.keys(PROPERTIES).find((measure) => PROPERTIES[measure].test(property));
const blank = (text, start, end, fill) => text.slice(0, start) + fill.repeat(end - start) + text.slice(end);

/** The style sheets and scripts of a file, each with its language and its offset. */
export function blocksOf(file, text) {
  const own = extensionOf(file);
  if (!MARKUP.includes(own)) return [{ language: own, isSheet: own in SHEETS, at: 0, text }];
  const blocks = [...text.matchAll(/^[ \t]*<(style|script)\b((?:"[^"]*"|=>|[^>"])*?)(?<![/=])>(.*?)<\/\1>/dgms)].map((found) => ({
    language: found[2].match(/lang=["'](\w+)/)?.[1] ?? (found[1] === "style" ? "css" : /json|importmap/.test(found[2]) ? "json" : "ts"),
    isSheet: found[1] === "style",
    // The build fills in a page's own scripts.
    isTemplate: own === "html",
    at: found.indices[3][0],
    text: found[3],
  }));
  const front = own === "astro" && text.match(/^---(.*?)^---/ms);
  return front ? [{ language: "ts", at: front.index + 3, text: front[1] }, ...blocks] : blocks;
}

export const parseSheet = ({ language, text }) => SHEETS[language].parse(text, { map: false });

export function parseCode({ language, text }) {
  const plugins = ["typescript", "decorators-legacy", ...(/^[mc]?ts$/.test(language) ? [] : ["jsx"])];
  return parseScript(text, { sourceType: "module", plugins, errorRecovery: true, allowReturnOutsideFunction: true });
}

/** Each place has a `form`, a `measure`, a `name` and a `value`. `start` is that of its name, and `from` that of its value. */
export function placesOf(file, source, hasTailwind) {
  const places = [];
  const add = (form, name, start, from, end) => {
    const measure = measureOf(name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`));
    if (measure) places.push({ file, form, measure, name, start, from, end, before: source.slice(start, from), value: source.slice(from, end) });
  };

  function declarations(form, text, at) {
    for (const found of text.matchAll(/(?<=^|[;{\n]|\*\/)\s*([a-z-]+):[ \t]*([^;{}]*?[^;{}\s])\s*(?:!important)?\s*(?=[;}]|$)/dg)) {
      add(form, found[1], at + found.indices[1][0], at + found.indices[2][0], at + found.indices[2][1]);
    }
  }

  // Unless the text is known to be classes, a lone `text-field` is no utility.
  function classes(text, at, isKnown) {
    const words = [...(hasTailwind ? text.matchAll(/[^\s"'`{}]+/g) : [])].flatMap(({ 0: word, index }) => {
      const [, variants, utility, mark] = word.match(/^((?:.*:(?![^[]*\]$))?!?-?)(.*?)(!?)$/);
      const measure = Object.keys(UTILITIES).find((one) => UTILITIES[one].test(utility));
      const [, name, value = ""] = measure ? utility.match(UTILITIES[measure]) : [];
      if (!measure || (measure === "color" && NO_COLOR.test(value)) || /[-_]$|__/.test(value)) return [];
      const [start, end] = [at + index + variants.replace(/-$/, "").length, at + index + word.length - mark.length];
      return [{ file, form: "class", measure, name, start, from: start, end, before: "", value, word }];
    });
    if (isKnown || words.length > 1 || words.some(({ value }) => /\d/.test(value))) places.push(...words);
  }

  function sheet(block) {
    const root = parseSheet(block);
    root.walkDecls(({ prop, source: { start, end } }) => {
      const found = block.text.slice(start.offset, end.offset).match(/^[^:]*:\s*(.*?)\s*(!important)?\s*;?$/ds);
      const at = block.at + start.offset;
      if (found?.[1] && !found[1].endsWith("}")) add("sheet", prop, at, at + found.indices[1][0], at + found.indices[1][1]);
    });
    root.walkAtRules("apply", ({ source: { start, end } }) => {
      classes(block.text.slice(start.offset, end.offset).replace(";", " "), block.at + start.offset, true);
    });
  }

  function script(node, at, within) {
    const nameOf = (key) => key?.name ?? key?.property?.name ?? (key?.type === "StringLiteral" ? key.value : "");
    const member = (key, value) => add("object", nameOf(key), at + key.start, at + value.start, at + value.end);
    if (node.type === "JSXAttribute") {
      within = /^style$/.test(node.name.name) ? "style" : /class(Name)?$/i.test(node.name.name) ? "class" : "";
    } else if (node.type === "CallExpression" && /^(cn|clsx|cva|classNames|twMerge)$/i.test(nameOf(node.callee))) {
      within = "class";
    } else if (node.type === "ObjectProperty" && !node.computed && !node.shorthand && node.value.type !== "ObjectExpression") {
      const literal = node.value.value;
      const looksLikeCss = typeof literal === "string" && (/^(#|rgb|hsl)/.test(literal) && parseColor(literal) || /var\(--|\d(px|rem)\b/.test(literal));
      if (within === "style" || (looksLikeCss && within !== "class")) member(node.key, node.value);
    } else if (node.type === "AssignmentExpression" && nameOf(node.left.object) === "style" && !node.left.computed) {
      member(node.left.property, node.right);
    } else if (node.type === "StringLiteral") {
      classes(source.slice(at + node.start + 1, at + node.end - 1), at + node.start + 1, within === "class");
    } else if (node.type === "TemplateLiteral") {
      // An interpolation that has a line to itself is a mixin.
      let text = source.slice(at + node.start + 1, at + node.end - 1);
      node.quasis.slice(1).forEach((next, index) => {
        const [start, end] = [node.quasis[index].end - node.start - 1, next.start - node.start - 1];
        text = blank(text, start, end, /(^|[;{}])\s*$/.test(text.slice(0, start)) ? " " : "_");
      });
      text = text.replace(/\/\*.*?\*\/|^\s*\/\/.*?$/gms, (comment) => " ".repeat(comment.length));
      if (text.includes(";") || within === "style") declarations("template", text, at + node.start + 1);
      classes(text, at + node.start + 1, within === "class");
    }
    if (/^(Import|TS(Interface|TypeAlias))Declaration$|^ObjectPattern$/.test(node.type)) return;
    for (const child of Object.values(node).flat()) if (child?.type && child.start >= node.start) script(child, at, within);
  }

  function attributes(text) {
    for (const found of text.matchAll(/\s(:?)(style(?::[a-z-]+)?|[\w-]*class(?::list)?)=(?:"([^"]*)"|\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\})/dg)) {
      const [, colon, name, quoted, braced] = found;
      const [value, [at, end]] = [quoted ?? braced, found.indices[3] ?? found.indices[4]];
      if (!name.startsWith("style")) classes(value, at, true);
      else if (name !== "style") add(braced ? "object" : "attribute", name.slice(6), found.indices[2][0] + 6, at, end);
      else if (colon || braced) script(parseExpression(value, { plugins: ["typescript"] }), at, "style");
      else declarations("attribute", value.replace(/\{[^}]*\}/g, (hole) => "_".repeat(hole.length)), at);
    }
  }

  let rest = source;
  for (const block of blocksOf(file, source)) {
    if (block.isSheet) sheet(block);
    else if (SCRIPTS.includes(block.language) && !block.isTemplate) script(parseCode(block).program, block.at, "");
    rest = blank(rest, block.at, block.at + block.text.length, " ");
  }
  attributes(rest.replace(/<!--.*?-->/gs, (comment) => " ".repeat(comment.length)));
  places.sort((one, other) => one.start - other.start);
  let end = 0;
  return places.filter((place) => place.start >= end && (end = place.end));
}

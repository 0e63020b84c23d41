// Writes violations into real places of an app, and tells which of them lint reported.
import { extensionOf } from "./places.js";

const PLANTED = 100;
const HUES = ["fuchsia", "lime", "teal", "cyan", "violet", "emerald", "sky", "amber"];

/** A seeded source of choices. */
export function chooser(seed) {
  const below = (count) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * count);
  };
  return { below, pick: (list) => list[below(list.length)], take: (list) => list.splice(below(list.length), 1)[0] };
}

export const languageOf = (place) => `${extensionOf(place.file)} ${place.form}`;

/** The edit that gives a place this value. `mark` is what a finding must then show. */
function withValue(place, css, mark, reasons) {
  if (place.form === "class") return { place, start: place.start, text: `${place.name}-${css}`, mark, reasons };
  return { place, start: place.from, text: place.form === "object" ? `'${css}'` : css, mark, reasons };
}

function withColor(place, color) {
  const around = /^(border|outline)(?!.*color$)/i.test(place.name) ? "1px solid " : /shadow$/i.test(place.name) ? "0 1px 2px " : "";
  return withValue(place, place.form === "class" ? `[${color}]` : around + color, color, ["raw-colour"]);
}

/** A raw colour of its own for every place. A length's property becomes `color`, since an app may have no scale. */
export function probes(places) {
  return places.map((place, index) => {
    const color = `#${(0x1a0001 + index).toString(16)}`;
    if (place.measure === "color") return withColor(place, color);
    const edit = withColor({ ...place, name: place.form === "class" ? "text" : "color" }, color);
    const between = place.before.replace(/^(["']?)[\w-]+/, "$1color");
    return place.form === "class" ? edit : { ...edit, start: place.start, text: between + edit.text };
  });
}

/** For each violation, first a kind at random, then a place where it can stand. */
export function violations(places, app, tokenText, seed) {
  const { below, pick } = chooser(seed);
  const isToken = (name) => tokenText.includes(`${name}:`);
  const letters = (text) => text.toLowerCase().replaceAll("-", "");
  const named = letters(tokenText);
  const tokenIn = (place) => place.form === "class"
    ? place.measure === "color" && /^(?!transparent|current|inherit)[a-z-]{6,}$/i.test(place.value) && named.includes(letters(place.value)) && place.value
    : place.value.match(/^[^,]*var\((--[\w-]{4,})\)[^,]*$/)?.slice(1).find(isToken);
  const slip = (name) => {
    const { index } = pick([...name.matchAll(/(?=([a-z])(?!\1)[a-z])/g)]);
    return name.slice(0, index) + name[index + 1] + pick([name[index], ""]) + name.slice(index + 2);
  };
  const uses = Map.groupBy(places.filter((place) => place.form !== "class" && tokenIn(place)), tokenIn);
  const surfaces = [...uses].filter(([name, all]) => /bg|background|surface/.test(name) && all.length >= 3 && all.every((place) => /^background/.test(place.name)));
  const hues = HUES.filter((hue) => !tokenText.includes(hue));
  const isColor = (place) => place.measure === "color";
  const channel = () => 17 + below(220);
  const kinds = {
    hex: [isColor, (place) => withColor(place, `#${(0x100000 + below(0xefffff)).toString(16)}`)],
    function: [isColor, (place) => withColor(place, pick([`rgba(${channel()},${channel()},9,0.5)`, `hsl(${channel()},61%,43%)`]))],
    name: [(place) => isColor(place) && place.form !== "class", (place) => withColor(place, pick(["tomato", "crimson", "navy"]))],
    palette: [
      (place) => isColor(place) && place.form === "class" && hues.length,
      (place, key = `${pick(hues)}-${100 + 100 * below(9)}`) => withValue(place, key, key, ["raw-colour"]),
    ],
    "off-scale": [
      (place) => !isColor(place) && (place.form === "class" || app.scales.includes(place.measure)),
      (place, size = pick(["27px", "1.3rem"])) => withValue(place, place.form === "class" ? `[${size}]` : size, size, ["off-scale"]),
    ],
    misspelt: [
      tokenIn,
      (place, wrong = slip(tokenIn(place))) => ({
        ...withValue(place, wrong, wrong, ["unknown-token"]),
        ...(place.form !== "class" && { text: place.value.replace(`${tokenIn(place)})`, `${wrong})`) }),
      }),
    ],
    role: [
      (place) => place.name === "color" && surfaces.length,
      (place, [name] = pick(surfaces)) => withValue(place, `var(${name})`, name, ["wrong-role", "primitive-token"]),
    ],
  };
  const edits = [];
  for (let free = places; edits.length < PLANTED; ) {
    const possible = Object.entries(kinds).filter(([, [fits]]) => free.some(fits));
    if (!possible.length) break;
    const [kind, [fits, plant]] = pick(possible);
    const place = pick(free.filter(fits));
    free = free.filter((other) => other !== place);
    edits.push({ ...plant(place), kind });
  }
  return edits;
}

/** Writes out the first value of each token that a place uses, so that `--fix` has much to do. */
export function unbound(places, tokenText) {
  const values = new Map([...tokenText.matchAll(/((?:--|\$|@)[\w-]+): *((?:#\w+|[\d.]+[a-z]+|[a-z]+\([\d\s.,%/]+\)))\s*;/g)].map((found) => found.slice(1)).reverse());
  return places.flatMap((place) => {
    const css = place.form === "class" ? values.get(`--${place.value}`) : place.value.replace(/var\((--[\w-]+)\)|(?<![.{\w])([$@][\w-]+)/g, (use, property, variable) => values.get(property ?? variable) ?? use);
    if (!css || css === place.value) return [];
    return place.form === "class" ? withValue(place, `[${css.replaceAll(" ", "_")}]`) : { place, start: place.from, text: css };
  });
}

/** The text with these edits. Each is given the lines that it then spans. */
export function applied(text, edits) {
  let [out, copied, line] = ["", 0, 1];
  const append = (part) => {
    out += part;
    return (line += part.split("\n").length - 1);
  };
  for (const edit of edits.toSorted((one, other) => one.start - other.start)) {
    const first = append(text.slice(copied, edit.place.start));
    edit.lines = [first, append(text.slice(edit.place.start, edit.start) + edit.text)];
    copied = edit.place.end;
  }
  return out + text.slice(copied);
}

export function isReported({ lines: [first, last], mark, reasons }, findings = []) {
  return findings.some(({ line, value, reason }) => line >= first && line <= last && value.includes(mark) && reasons.includes(reason));
}

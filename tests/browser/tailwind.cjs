// `tailwind.cjs 3|4 FOLDER` prints the CSS that Tailwind builds of the folder's app.css and classes.txt.
// `tailwind.cjs 3|4` prints its default colours, radii and font sizes as JSON.
const fs = require("node:fs");
const path = require("node:path");

const [version, folder] = process.argv.slice(2);
const read = (name) => fs.readFileSync(path.join(folder, name), "utf8");

async function build() {
  if (version === "3") {
    const config = { ...require(path.join(folder, "tailwind.config.js")), content: [{ raw: read("classes.txt") }] };
    return (await require("postcss")(require("tailwind3")(config)).process(read("app.css"), { from: undefined })).css;
  }
  const loadStylesheet = async () => ({ base: "", content: fs.readFileSync(require.resolve("tailwindcss/index.css"), "utf8") });
  return (await require("tailwindcss").compile(read("app.css"), { loadStylesheet })).build(read("classes.txt").split(/\s+/));
}

function defaults() {
  if (version === "4") {
    const css = fs.readFileSync(require.resolve("tailwindcss/theme.css"), "utf8");
    const within = (namespace) =>
      Object.fromEntries([...css.matchAll(new RegExp(`--${namespace}-(\\w+(?:-\\d+)?): (.*);`, "g"))].map((found) => found.slice(1)));
    return { color: within("color"), radius: within("radius"), text: within("text") };
  }
  const { colors, borderRadius, fontSize } = require("tailwind3/resolveConfig")({ content: [] }).theme;
  const shades = Object.entries(colors).flatMap(([hue, ramp]) =>
    typeof ramp === "string" ? [[hue, ramp]] : Object.entries(ramp).map(([shade, color]) => [`${hue}-${shade}`, color]),
  );
  const color = Object.fromEntries(shades.filter(([, value]) => value.startsWith("#")));
  const text = Object.fromEntries(Object.entries(fontSize).map(([key, [size]]) => [key, size]));
  return { color, radius: borderRadius, text };
}

(folder ? build() : Promise.resolve(JSON.stringify(defaults()))).then(console.log);

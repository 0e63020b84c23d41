// Measures lint on real apps. See ../README.md.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { isCode, placesOf } from "./places.js";
import { applied, chooser, isReported, languageOf, probes, unbound, violations } from "./plant.js";
import { classCompiler, differences, parse, sheetDeclarations } from "./styles.js";

const SAMPLE = 30;
const { values: options, positionals: [apps, ...names] } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: "string", default: "1" }, out: { type: "string" } },
});
if (!apps) {
  console.error("usage: bench/apps/run FOLDER [APP...] [--seed N] [--out FOLDER]");
  process.exit(2);
}
const seed = Number(options.seed);
const share = (part, whole) => `${part}/${whole} (${((100 * part) / whole).toFixed(1)}%)`;

function lint(app, folder, ...flags) {
  const tokens = app.tokens.flatMap((file) => ["--tokens", file]);
  const run = spawnSync(process.env.GARZONE_BIN ?? "garzone", ["lint", ...app.paths, ...tokens, "--format", "json", ...flags], { cwd: folder, maxBuffer: 2 ** 30 });
  if (!run.stdout?.length) throw new Error(`lint gave no report: ${run.error ?? run.stderr}`);
  const report = JSON.parse(run.stdout);
  return { ...report, byFile: Map.groupBy(report.findings, ({ file }) => path.normalize(file)) };
}

async function measure(name, app, copy) {
  const folder = path.resolve(apps, name);
  const under = (root) => fs.statSync(path.join(folder, root)).isFile() ? [root] : fs.readdirSync(path.join(folder, root), { recursive: true }).map((file) => path.join(root, file));
  const listed = (roots) => roots.flatMap(under).filter((file) => isCode(file) && !/(^|\/)(node_modules|\.\w)/.test(file) && fs.statSync(path.join(folder, file)).isFile()).sort();
  const tokenFiles = listed([...app.tokens, ...(app.tailwind ? [app.tailwind] : [])]);
  const texts = new Map(listed([...app.paths, ...tokenFiles]).map((file) => [file, fs.readFileSync(path.join(folder, file), "utf8")]));
  const isStyled = (file) => !(tokenFiles.includes(file) && /\.[jt]s$/.test(file)) && !/\.(test|spec|d)\.|(^|\/)(__tests__|tests?)\/|\.config\./.test(file);
  const places = [...texts].filter(([file]) => isStyled(file)).flatMap(([file, text]) => {
    try {
      return placesOf(file, text, Boolean(app.tailwind));
    } catch (error) {
      console.error(`not counted: ${file}: ${error.message}`);
      return [];
    }
  });
  const tokenText = tokenFiles.map((file) => texts.get(file)).join("\n");
  fs.cpSync(folder, copy, { recursive: true, filter: (file) => !/\/(node_modules|\.git)\//.test(file) });

  /** Makes the copy the app with these edits, and gives its texts. */
  function write(edits) {
    const byFile = Map.groupBy(edits, ({ place }) => place.file);
    const edited = [...texts].map(([file, text]) => [file, applied(text, byFile.get(file) ?? [])]);
    for (const [file, text] of edited) fs.writeFileSync(path.join(copy, file), text);
    return edited;
  }

  function missed(edits) {
    write(edits);
    const report = lint(app, copy);
    return edits.filter((edit) => !isReported(edit, report.byFile.get(edit.place.file))).map(({ place, lines, text, kind }) => {
      return `${kind ?? "unseen"} (${languageOf(place)}) ${place.file}:${lines[0]} ${place.name}: ${place.value} -> ${text}`;
    });
  }
  const planted = violations(places, app, tokenText, seed);
  const [unseen, unfound] = [missed(probes(places)), missed(planted)];

  // A script that names a variable outside `var()` may give it any value.
  const declared = [];
  for (const [file, text] of texts) {
    declared.push(...(await sheetDeclarations(path.join(folder, file), text).catch(() => [])));
    declared.push(...[...text.matchAll(/(?:["'`]|style:)(--[\w-]+)/g)].map(([, name]) => ({ name, value: "set-by-script", scope: "" })));
  }
  const definitions = Map.groupBy(declared, ({ name }) => name);
  const variables = tokenFiles.map((file) => path.join(folder, file));
  const compileClass = app.tailwind && (await classCompiler(folder, app.tailwind));
  async function fix(edits, flag) {
    const [edited, { fixed }, changed, broken] = [write(edits), lint(app, copy, flag), [], []];
    for (const [file, before] of edited) {
      const after = fs.readFileSync(path.join(copy, file), "utf8");
      if (after === before) continue;
      const error = await parse(file, after).catch((thrown) => thrown);
      if (error) broken.push(`${file}: ${error.message ?? error.text}`);
      else if (flag === "--fix") changed.push(...(await differences(path.join(folder, file), [before, after], { definitions, variables, compileClass })).map((how) => `${file}: ${how}`));
    }
    return { fixed, changed, broken };
  }
  const raw = unbound(places, tokenText);
  const [own, safe, unsafe] = [await fix([], "--fix"), await fix(raw, "--fix"), await fix(raw, "--unsafe-fixes")];

  const { findings, errors } = lint(app, folder);
  const [pool, { take }] = [[...findings], chooser(seed)];
  const sample = Array.from({ length: Math.min(SAMPLE, pool.length) }, () => take(pool));
  if (options.out) {
    fs.mkdirSync(options.out, { recursive: true });
    fs.writeFileSync(path.join(options.out, `${name}.json`), JSON.stringify({ sample, unseen, unfound, own, safe, unsafe, errors, findings }, null, 1));
  }
  const [seen, found] = [places.length - unseen.length, planted.length - unfound.length];
  const fixes = ({ fixed, changed, broken }) => `${fixed} (${changed.length} differ, ${broken.length} broken)`;
  console.log(`| ${name} | ${share(seen, places.length)} | ${share(found, planted.length)} | ${findings.length} | ${fixes(own)} | ${fixes(safe)} | ${unsafe.fixed} (${unsafe.broken.length} broken) |`);
  const faults = [own.changed, own.broken, safe.changed, safe.broken, unsafe.broken, errors].flat();
  return seen >= 0.9 * places.length && found >= 0.9 * planted.length && !faults.length;
}

const known = JSON.parse(fs.readFileSync(new URL("apps.json", import.meta.url)));
console.log("| App | Styling seen | Planted found | Findings | --fix | --fix, unbound | --unsafe-fixes, unbound |\n|---|---|---|---|---|---|---|");
for (const name of names.length ? names : Object.keys(known)) {
  if (!known[name]) throw new Error(`apps.json has no app ${name}`);
  const copy = fs.mkdtempSync(path.join(os.tmpdir(), "garzone-apps-"));
  try {
    if (!(await measure(name, known[name], copy))) process.exitCode = 1;
  } finally {
    fs.rmSync(copy, { recursive: true });
  }
}

// Pins a release: npx tsx test/released/pin.ts PATH, where PATH is a checkout of it after `npm run build`.
// First add what the release brought to scenes.ts, surface.ts and program.ts. The tests find the new pin themselves.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join, resolve } from "node:path";
import { git, put } from "../support/folders.ts";
import { openDriver } from "./driver.ts";
import { captureFixture } from "./fixture.ts";
import { PINS, readManifest } from "./releases.ts";
import { killInMidCall, playScenes } from "./scenes.ts";
import { OBSERVERS, observe } from "./surface.ts";
import { compile, typeEntries } from "./types.ts";

const root = resolve(process.argv[2] ?? "");
const dist = join(root, "dist");
assert(
  process.argv[2] && fs.existsSync(join(dist, "types")),
  "Give the path of a release's checkout, after npm run build.",
);
const manifest = readManifest(root);
const folder = join(PINS, `${manifest.version}-${git(root, "rev-parse", "--short=7", "HEAD")}`);
process.umask(0o022);

async function makeFixture() {
  const driver = await openDriver(dist);
  async function play(scene, args, replies = []) {
    const ran = await driver.run([...args, "--json"], replies);
    assert([0, 3].includes(ran.code), `The scene "${scene}" failed:\n${ran.stdout}${ran.stderr}`);
    return ran;
  }
  try {
    const ids = { ...(await playScenes(driver.project, play)), killed: await killInMidCall(driver) };
    const lines = async (...args) => (await play(args[0], args)).lines;
    const printed = { ids, sessions: await lines("sessions"), rules: await lines("rules"), plans: {}, diffs: {} };
    for (const name of ["finished", "parallel", "paused", "saved"])
      [printed.plans[name]] = await lines("show", "--session", ids[name]);
    for (const name of ["finished", "parallel", "paused", "question"])
      printed.diffs[name] = (await lines("diff", "--session", ids[name]))[0].diff;
    return captureFixture(driver, printed);
  } finally {
    await driver.close();
  }
}

/** Every route that the build's server declares must have been tried. */
function checkRoutes(facts) {
  const chunks = fs.readdirSync(dist).filter((name) => name.startsWith("cli-web-"));
  const code = chunks.map((name) => fs.readFileSync(join(dist, name), "utf8")).join("");
  // The bundle also holds Hono, whose comments have examples of routes.
  const declared = [
    ...code
      .replace(/^\s*\*.*/gm, "")
      .matchAll(/\.(get|post|put|patch|delete)\("(?:\/api)?(\/[\w/:-]+)", (?:async )?\(/g),
  ];
  assert(declared.length > 0, "No routes were found in the build.");
  for (const [, method, path] of declared) {
    const tried = new RegExp(`^${method.toUpperCase()} /api${path}(\\?\\S*)? answers 2`, "m");
    assert.match(facts, tried, `Add ${method} ${path} to observeRoutes in surface.ts.`);
  }
}

const program = join(import.meta.dirname, "program.ts");
assert.deepEqual(compile(program, typeEntries(manifest, dist)).errors, []);
const files = await makeFixture();
for (const part of Object.keys(OBSERVERS))
  files[`${part}.txt`] = `${(await observe(part, { root, dist })).join("\n")}\n`;
checkRoutes(files["routes.txt"]);
files["entries.json"] = `${JSON.stringify(typeEntries(manifest, "."), null, 2)}\n`;
files["program.ts"] = fs.readFileSync(program);

fs.rmSync(folder, { recursive: true, force: true });
put(folder, files);
fs.cpSync(join(dist, "types"), join(folder, "types"), { recursive: true });
console.log(`Wrote ${folder}`);

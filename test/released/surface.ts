import assert from "node:assert/strict";
import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { call } from "../support/agents.ts";
import { put } from "../support/folders.ts";
import { jsonLines, openDriver } from "./driver.ts";
import { readManifest } from "./releases.ts";
import { playScenes, write } from "./scenes.ts";

// Each observer tries one part of a build and lists what it found, a fact a line. The generator keeps the release's
// lists, and surface.test.ts looks for each of their lines in today's.

export const OBSERVERS = {
  exports: observeExports,
  flags: observeFlags,
  settings: observeSettings,
  output: observeOutput,
  routes: observeRoutes,
};

/** `root` has the package's manifest, and `dist` its build. */
export async function observe(part, { root, dist, compiled = undefined }) {
  const driver = await openDriver(dist, compiled);
  try {
    return [...new Set(await OBSERVERS[part]({ ...driver, manifest: readManifest(root) }))].sort();
  } finally {
    await driver.close();
  }
}

const load = (dist, entry) => import(pathToFileURL(join(dist, entry)).href);

async function observeExports({ dist, manifest }) {
  const facts = Object.keys(manifest.bin).map((name) => `command ${name}`);
  for (const [entry, files] of Object.entries(manifest.exports)) {
    if (!files.default) continue;
    const exported = await load(dist, files.default.replace("./dist/", ""));
    facts.push(
      ...Object.entries(exported).map(([name, value]) => `${join("waymark", entry)} ${name}: ${typeof value}`),
    );
  }
  return facts;
}

async function observeFlags({ run }) {
  const help = async (...words) => (await run([...words, "--help"])).stdout;
  const top = await help();
  const commands = [...top.split("\nExamples:")[0].matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name);
  const common = flagsIn(top);
  const ofCommand = async (name) => {
    const flags = flagsIn(await help(name));
    const own = flags.filter((flag) => !common.includes(flag));
    const hasCommon = common.every((flag) => flags.includes(flag));
    return [name, ...(hasCommon ? [`${name} takes the common flags`] : []), ...own.map((flag) => `${name} ${flag}`)];
  };
  return [...common, ...(await Promise.all(commands.map(ofCommand))).flat()];
}

/** Both spellings of each flag, with `VALUE` where it takes one, and each of its choices. */
function flagsIn(help) {
  const entries = help.replace(/\n {3,}/g, " ").matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)( <)?(.*)/gm);
  return [...entries].flatMap(([, short, long, value, rest]) => [
    ...[short ?? [], long].flat().map((name) => (value ? `${name} VALUE` : name)),
    ...(/\(choices: (.*?)\)/.exec(rest)?.[1].match(/[\w-]+/g) ?? []).map((choice) => `${long} ${choice}`),
  ]);
}

/** The keys are those that the warning about an unknown one lists, and the variables those that are looked up. */
async function observeSettings({ dist, project, env, run }) {
  put(project, { "waymark.json": '{ "xxxxxxxxxxxxxxxx": 1 }' });
  const { stdout } = await run(["ask", "Hello", "--json"], [{ text: "Hello." }]);
  const keys = /The settings are ([\w, ]+)\./.exec(stdout)?.[1].split(", ");
  assert(keys, `No warning lists the settings:\n${stdout}`);

  const variables = [];
  function get(target, name) {
    if (String(name).startsWith("WAYMARK_")) variables.push(name);
    return target[name];
  }
  const { createAgent } = await load(dist, "index.js");
  async function refusalOf(settings) {
    put(project, { "waymark.json": JSON.stringify(settings) });
    const agent = createAgent({ project, settings: true, env: new Proxy(env, { get }) });
    const refusal = await agent.models().then(() => "", String);
    await agent.close();
    return refusal;
  }

  // A key is read if a wrong value for it is refused.
  const facts = [];
  for (const key of keys) if ((await refusalOf({ [key]: true })).includes(`"${key}"`)) facts.push(key);
  for (const key of ["command", "args", "env", "cwd", "url", "type", "headers", "disabled"]) {
    const refusal = await refusalOf({ mcpServers: { NAME: { command: "none", [key]: [[]] } } });
    if (refusal.includes(`"mcpServers.NAME.${key}`)) facts.push(`mcpServers.NAME.${key}`);
  }
  return [...facts, ...variables];
}

/** The exit code of each scene, and the fields of all that they print with `--json`. */
async function observeOutput({ project, run, start }) {
  const facts = [];
  function note(scene, [command], ran) {
    facts.push(`exit code ${ran.code}: ${scene}`);
    for (const line of ran.lines) facts.push(...fieldsOf(line, line.type ?? command));
    return ran;
  }
  const play = async (scene, args, replies) => note(scene, args, await run([...args, "--json"], replies));

  const { finished } = await playScenes(project, play);
  const reads = [["show"], ["diff", "1"]].map((args) => [...args, "--session", finished]);
  await Promise.all([...reads, ["sessions"], ["rules"]].map((args) => play(args[0], args)));
  await Promise.all([
    play("an unknown flag", ["show", "--no-such-flag"]),
    play("an unknown session", ["show", "--session", "none"]),
    // Its exit code depends on the machine.
    run(["doctor", "--json"]).then(({ lines }) =>
      facts.push(...lines.flatMap(({ fix, ...always }) => fieldsOf(always, "doctor"))),
    ),
  ]);
  await play("answer", ["ask", "Hello"], [{ text: "Hello." }]);
  await play("fail", ["run", "Fail"], [call("finish", { outcome: "failed", summary: "It cannot be done." })]);
  await play("reach a budget", ["run", "Go on", "--max-moves", "1"], [write("more.txt")]);
  put(project, { "greeting.txt": "something else\n" });
  await play("an undo that conflicts", ["undo", "greet", "--session", finished]);

  const steerAndInterrupt = async () => {
    await play("steer another process", ["resume", "Take care"]);
    running.child.kill("SIGINT");
    return new Promise(() => {});
  };
  const running = start(["run", "Wait", "--json"], [steerAndInterrupt]);
  note("interrupt", ["run"], await running.ended);
  // Whether there is a notice or a status to give depends on the machine. The types pin their fields.
  return facts.filter((fact) => !/^(notice|status)\b/.test(fact));
}

/** The status of each route, and the fields of its answer. The generator checks that no route is left out. */
async function observeRoutes({ project, start }) {
  put(project, { "a.txt": "a\n" });
  const { child, ended } = start(["web", "--port", "0"]);
  const failed = ended.then(({ stderr }) => [`The server ended: ${stderr}`]);
  const url = new URL((await Promise.race([once(child.stdout, "data"), failed]))[0].trim());
  const facts = [];

  async function ask(
    route,
    { id = "", body = undefined, type = "application/json", note = "", token = url.searchParams.get("token") } = {},
  ) {
    const [method, path] = route.split(" ");
    const response = await fetch(new URL(path.replace(":id", id), url), {
      method,
      headers: { authorization: `Bearer ${token}`, ...(body && { "content-type": type }) },
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
    const name = note ? `${route} (${note})` : route;
    const given = response.headers.get("content-type")?.split(";")[0] ?? "nothing";
    const text = await response.text();
    const values = given.includes("json") ? jsonLines(text) : [];
    facts.push(`${name} answers ${response.status} with ${given}`);
    // The tour's routes are the project's, so their fields are listed once.
    if (!path.startsWith("/api/tour/")) facts.push(...values.flatMap((value) => fieldsOf(value, `${name} `)));
    return values[0] ?? {};
  }

  await ask("GET /");
  await ask("GET /api/project", { token: "wrong", note: "wrong token" });
  await ask("GET /api/sessions/:id/plan", { id: "none", note: "unknown session" });
  await ask("POST /api/tour");
  for (const api of ["/api", "/api/tour"]) {
    await ask(`GET ${api}/project`);
    await ask(`GET ${api}/paths?q=a`);
    await ask(`POST ${api}/sessions`);
    const { id } = await ask(`POST ${api}/sessions`, { body: "1. First", type: "text/markdown", note: "plan file" });
    await ask(`POST ${api}/sessions`, { body: { fork: { session: id, revision: 1 } }, note: "fork" });
    const edit = { type: "edit", revision: 1, edits: [{ type: "add", step: { title: "Second" } }] };
    await ask(`POST ${api}/sessions/:id/commands`, { id, body: edit });
    await ask(`POST ${api}/sessions/:id/commands`, { id, body: edit, note: "stale" });
    await ask(`POST ${api}/sessions/:id/commands`, { id, body: { type: "none" }, note: "invalid" });
    await ask(`GET ${api}/sessions`);
    await ask(`GET ${api}/sessions/:id/events?after=0&follow=false`, { id });
    await ask(`GET ${api}/sessions/:id/diff`, { id });
    await ask(`GET ${api}/sessions/:id/plan`, { id });
    await ask(`DELETE ${api}/sessions/:id`, { id });
    const rule = await ask(`POST ${api}/rules`, { body: { text: "Be brief", about: "docs" } });
    await ask(`GET ${api}/rules`);
    await ask(`DELETE ${api}/rules/:id`, { id: rule.id });
  }
  child.kill("SIGINT");
  await ended;
  return facts;
}

/** Fields whose values a program branches on. */
const TAGS = /\.(type|kind|code|outcome|cause|change|mode|by)$/;

/** Such as `result.plan.steps[].id: string`. A call's `args` are the model's, so they are not looked into. */
function fieldsOf(value, path) {
  if (Array.isArray(value)) return [`${path}: list`, ...value.flatMap((item) => fieldsOf(item, `${path}[]`))];
  if (value === null || TAGS.test(path)) return [`${path}: ${JSON.stringify(value)}`];
  if (typeof value !== "object" || path.endsWith(".args")) return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([name, inner]) => fieldsOf(inner, `${path}.${name}`));
}

import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect } from "vitest";
import { launch, machine } from "./cli.ts";
import { folder } from "./folders.ts";

export const checkout = resolve(import.meta.dirname, "../..");

/** Runs npm with this machine's own configuration, since it must reach the registry, and gives what it printed. */
export async function npm(cwd, ...args) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_)|prefix$/.test(name)),
  );
  const { code, stdout, stderr } = await launch("npm", [...args, "--prefer-offline", "--no-audit"], { cwd, env }).ended;
  expect(code, stderr).toBe(0);
  return stdout;
}

const PROGRAM = `
import { createAgent, defineTool, formatPlan, parsePlan, type Plan } from "waymark";
import { scriptedModel } from "waymark/testing";
import * as z from "zod";

const greet = defineTool({
  name: "greet",
  description: "Greets someone",
  args: z.object({ name: z.string() }),
  run: ({ name }) => \`Hello, \${name.toUpperCase()}\`,
});
const model = scriptedModel([
  { calls: [{ name: "greet", arguments: { name: "Ana" } }] },
  ({ messages }) => ({ calls: [{ name: "finish", arguments: { outcome: "completed", summary: messages.at(-1)?.text } }] }),
]);
const agent = createAgent({ model, tools: [greet] });
const { records } = await (await agent.createSession()).run("Greet Ana").result;
await agent.close();

const plan: Plan = parsePlan("1. First");
// @ts-expect-error The types are real, and not \`any\`.
plan.steps[0]?.colour;
console.log(records[0]?.summary, formatPlan(plan).includes("1. [ ] First"));
try {
  createAgent({ store: "postgres://127.0.0.1/none", runOn: "workers" });
} catch (error) {
  console.log((error as Error).message);
}
`;

const TSCONFIG = {
  compilerOptions: {
    strict: true,
    module: "nodenext",
    target: "es2022",
    types: ["node"],
    typeRoots: [join(checkout, "node_modules/@types")],
  },
  files: ["main.ts"],
};

/** A new project outside the checkout, with Waymark installed from this source. */
export async function consumerOf(source) {
  const project = folder({
    "package.json": '{ "type": "module", "private": true }',
    "tsconfig.json": JSON.stringify(TSCONFIG),
    "main.ts": PROGRAM,
  });
  await npm(project, "install", source);
  return project;
}

/** The demo takes in the store, the sandbox, the snapshots, the checks and the sample. */
export async function expectWorkingCommand(program) {
  const { cwd, env } = await machine({ env: { TMPDIR: folder() } });
  const doctor = await launch(program, ["doctor"], { cwd, env }).ended;
  expect(doctor.code, doctor.stdout + doctor.stderr).toBe(0);
  const demo = await launch(program, ["demo"], { cwd, env }).ended;
  expect(demo.stdout, demo.stderr).toContain("3 of 3 steps finished, 3 verified");
}

export async function expectWorkingLibrary(project) {
  const options = { cwd: project, env: (await machine()).env };
  const compiled = await launch(join(checkout, "node_modules/.bin/tsc"), [], options).ended;
  expect(compiled).toMatchObject({ code: 0, stdout: "" });
  const ran = await launch(process.execPath, ["main.js"], options).ended;
  const optional = "Workers need more than is installed: run npm install pg@8 graphile-worker@0.17.";
  expect(ran).toMatchObject({ code: 0, stdout: `Hello, ANA true\n${optional}\n`, stderr: "" });
}

export const installedFile = (project, path) => readFileSync(join(project, "node_modules/waymark", path), "utf8");

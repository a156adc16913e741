import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { launch } from "./cli.ts";
import { folder } from "./folders.ts";

const checkout = resolve(import.meta.dirname, "../..");
const { scripts } = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));

/** Starts one of package.json's `tsx` scripts, with no keys and a home of its own. */
export function startScript(name, args) {
  const file = scripts[name].replace(/^tsx /, "");
  const env = { PATH: process.env.PATH, HOME: folder() };
  return launch(process.execPath, ["--import", "tsx", file, ...args], { cwd: checkout, env });
}

export const runScript = (name, args) => startScript(name, args).ended;

import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

const root = resolve(import.meta.dirname, "../..");

/** Builds the package for this test run alone, inside the checkout so that its dependencies resolve. */
export default async function setup(project) {
  mkdirSync(join(root, ".builds"), { recursive: true });
  const folder = mkdtempSync(join(root, ".builds", "test-"));
  const dist = join(folder, "dist");
  const run = (script) => promisify(execFile)(process.execPath, ["--import", "tsx", script, dist], { cwd: root });
  await run("scripts/build.ts");
  await run("scripts/build-types.ts");
  project.provide("dist", dist);
  return () => rmSync(folder, { recursive: true, force: true });
}

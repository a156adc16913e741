import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";

const root = resolve(import.meta.dirname, "../..");

/** Builds the package for this test run alone, inside the checkout so that its dependencies resolve. */
export default function setup(project) {
  mkdirSync(join(root, ".builds"), { recursive: true });
  const folder = mkdtempSync(join(root, ".builds", "test-"));
  const dist = join(folder, "dist");
  execFileSync(process.execPath, ["--import", "tsx", "scripts/build.ts", dist], { cwd: root, stdio: "inherit" });
  project.provide("dist", dist);
  return () => rmSync(folder, { recursive: true, force: true });
}

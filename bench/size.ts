import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join, resolve } from "node:path";
import { inScratch, type Row } from "./measure.ts";

/** The packed package with its dependencies, as it lies on the disk once installed. */
export function benchSize(): Promise<Row[]> {
  return inScratch(async (scratch) => {
    const run = (program: string, ...args: string[]): string =>
      execFileSync(program, args, { cwd: scratch, encoding: "utf8" }).trim();
    const archive = run("npm", "pack", "--silent", "--ignore-scripts", resolve(import.meta.dirname, ".."))
      .split("\n")
      .at(-1);
    fs.writeFileSync(join(scratch, "package.json"), "{}");
    run("npm", "install", "--silent", "--prefer-offline", `./${archive}`);
    return [
      { measure: "installed size", value: Number.parseInt(run("du", "-sk", "node_modules"), 10) / 1024, unit: "MiB" },
    ];
  });
}

import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { folder } from "./support/folders.ts";
import { consumerOf, expectWorkingCommand, expectWorkingLibrary, installedFile, npm } from "./support/installed.ts";

/** Packs this run's build. Packing the checkout itself would build over its `dist`. */
async function pack() {
  const { scripts, ...rest } = manifest;
  const stage = folder({ "package.json": JSON.stringify(rest) });
  cpSync(inject("dist"), join(stage, "dist"), { recursive: true });
  return join(stage, (await npm(stage, "pack", "--silent")).trim());
}

test("the packed package works outside the checkout, as a command and as a typed library", {
  timeout: 240_000,
}, async () => {
  const project = await consumerOf(await pack());
  await Promise.all([expectWorkingCommand(join(project, "node_modules/.bin/waymark")), expectWorkingLibrary(project)]);

  const notices = installedFile(project, "dist/NOTICES.txt");
  for (const name of ["commander", "react", "tree-sitter-bash"])
    expect(notices).toMatch(new RegExp(`^${name} \\d`, "m"));
  const library = readdirSync(inject("dist")).filter((name) => name.startsWith("lib-"));
  expect(library.filter((name) => installedFile(project, `dist/${name}`).includes("// node_modules/zod/"))).toEqual([]);
  expect(library).not.toEqual([]);
});

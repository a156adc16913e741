import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { checkout } from "../support/installed.ts";
import { pinnedReleases, readManifest } from "./releases.ts";
import { brokenTypes, compile, typeEntries } from "./types.ts";

test.for(pinnedReleases())("a program written against the types of $name still compiles", ({ folder }) => {
  const entries = Object.entries(JSON.parse(readFileSync(join(folder, "entries.json"), "utf8")));
  const released = Object.fromEntries(entries.map(([name, file]) => [name, join(folder, file)]));
  const today = typeEntries(readManifest(checkout), inject("dist"));
  const { program, errors } = compile(join(folder, "program.ts"), today, released);
  expect([...errors, ...brokenTypes(program, released, today)]).toEqual([]);
});

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, inject, test } from "vitest";
import { checkout } from "../support/installed.ts";
import { pinnedReleases, readManifest } from "./releases.ts";
import { brokenTypes, compile, typeEntries } from "./types.ts";

// Beside the test run's build, which has no declarations and is removed with them.
const dist = join(inject("dist"), "../declarations");

beforeAll(() => {
  execFileSync(process.execPath, ["--import", "tsx", "scripts/build-types.ts", dist], { cwd: checkout });
});

test.for(pinnedReleases())("a program written against the types of $name still compiles", ({ folder }) => {
  const entries = Object.entries(JSON.parse(readFileSync(join(folder, "entries.json"), "utf8")));
  const released = Object.fromEntries(entries.map(([name, file]) => [name, join(folder, file)]));
  const today = typeEntries(readManifest(checkout), dist);
  const { program, errors } = compile(join(folder, "program.ts"), today, released);
  expect([...errors, ...brokenTypes(program, released, today)]).toEqual([]);
});

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { changedFiles, invert } from "../../src/session/changes.ts";
import { openSnapshots } from "../../src/workspace/snapshots/index.ts";
import { folder } from "./folders.ts";

/** A project's snapshots, with the few moves that the engine makes on them. */
export function watching(root, { state = folder(), env = { PATH: process.env.PATH }, guard = undefined } = {}) {
  const snapshots = openSnapshots({ root, state, env, guard });
  onTestFinished(() => snapshots.close());
  const sh = (command) =>
    execFileSync("bash", ["--norc", "-ec", command], { cwd: root, env: { PATH: process.env.PATH } });
  /** Runs a command between two scans. */
  const step = async (command) => {
    const mark = await snapshots.mark("tree");
    sh(command);
    const found = await snapshots.changesSince(mark);
    return { ...found, names: namesOf(found.changes) };
  };
  const apply = async (changes) => {
    const fitted = await snapshots.rebase(changes);
    expect(fitted.conflicts).toEqual([]);
    await snapshots.write(fitted.changes);
  };
  const read = (path) => fs.readFileSync(join(root, path), "latin1");
  return { root, state, snapshots, sh, step, apply, read, undo: ({ changes }) => apply(invert(changes)) };
}

/** `added a`, `deleted b`, … */
export function namesOf(changes) {
  return changedFiles(changes).map(({ change, path }) => `${change} ${path}`);
}

/** Enough files for git to keep them as a pack. */
export function manyFiles(amount = 150) {
  return Object.fromEntries(Array.from({ length: amount }, (_, n) => [`many/${n}.txt`, `file ${n}\r\n`]));
}

/** Waits until files written before now have times that git can tell from later edits, which it then trusts. */
export function nextSecond() {
  return new Promise((resolve) => setTimeout(resolve, 1050 - ((Date.now() + 20) % 1000)));
}

/** An environment whose `git` notes each call before it runs the script, which by default is the real git. */
export function spiedGit(script = 'exec "$git" "$@"') {
  const real = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const bin = folder({ calls: "" });
  fs.writeFileSync(join(bin, "git"), `#!/bin/sh\ngit='${real}'\necho "$*" >> '${bin}/calls'\n${script}\n`, {
    mode: 0o755,
  });
  const calls = () => fs.readFileSync(join(bin, "calls"), "utf8").split("\n").slice(0, -1);
  return { env: { PATH: `${bin}:${process.env.PATH}` }, calls };
}

import fs from "node:fs";
import { join } from "node:path";
import { git } from "../support/folders.ts";
import { holds } from "./invariants.ts";
import { STEPS } from "./world.ts";

// What the user does to the project without Waymark. Each act returns its line of the story.

function writeLine(world, dice) {
  const { cwd, written } = world;
  const made = fs.existsSync(join(cwd, "new")) ? fs.readdirSync(join(cwd, "new")).sort() : [];
  const ofSteps = made.filter((name) => name.endsWith(".txt")).map((name) => `new/${name}`);
  const own = ["notes.txt", "ignored.txt", `mine-${world.story.length}.txt`];
  const path = dice.pick(["shared.txt", "shared.txt", `${dice.pick(STEPS)}.log`, dice.pick([...own, ...ofSteps])]);
  const line = `mine ${world.story.length} é${path === "shared.txt" ? "\r\n" : "\n"}`;
  const lines = fs.existsSync(join(cwd, path)) ? fs.readFileSync(join(cwd, path), "utf8").split(/(?<=\n)/) : [];
  const at = dice.below(lines.length + 1);
  fs.writeFileSync(join(cwd, path), lines.toSpliced(at, 0, line).join(""));
  written.set(line, path);
  return `writes "${line.trim()}" as line ${at + 1} of ${path}`;
}

function breakCheck({ cwd, spoiled }, dice) {
  const [id, file] = [dice.pick(STEPS), join(cwd, "shared.txt")];
  fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace(`${id} done`, `${id} to do`));
  spoiled.add(id);
  return `sets ${id} to "to do" in shared.txt`;
}

function renameNotes({ cwd, written, story }) {
  const name = `notes-${story.length}.txt`;
  if (!fs.existsSync(join(cwd, "notes.txt"))) return "finds no notes.txt to rename";
  fs.renameSync(join(cwd, "notes.txt"), join(cwd, name));
  for (const [line, path] of written) if (path === "notes.txt") written.set(line, name);
  return `renames notes.txt to ${name}`;
}

function commit({ cwd }) {
  git(cwd, "add", "-A");
  git(cwd, "commit", "-qm", "Work", "--allow-empty");
  return "commits everything";
}

function stashAndPop({ cwd }) {
  git(cwd, "stash", "-qu");
  if (git(cwd, "stash", "list")) git(cwd, "stash", "pop", "-q");
  return "stashes everything, and pops it";
}

function discard(world, dice) {
  const path = dice.pick(["shared.txt", `${dice.pick(STEPS)}.log`]);
  git(world.cwd, "checkout", "-q", "--", path);
  for (const [line, file] of world.written) if (file === path && !holds(world, path, line)) world.written.delete(line);
  for (const id of STEPS) if (path === "shared.txt" || path === `${id}.log`) world.spoiled.add(id);
  return `discards the changes to ${path} with git`;
}

export const EDITS = [writeLine, writeLine, writeLine, writeLine, breakCheck, renameNotes];
export const GIT = [commit, stashAndPop, discard];

export function act(world, acts, dice, when = "") {
  world.tell(`${when}the user ${dice.pick(acts)(world, dice)}`);
  world.count(acts === GIT ? "user: git" : "user: edit");
}

import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { Worktree } from "../agent/worktree.ts";
import { exactList, exactText } from "../text/display.ts";
import { WaymarkError } from "../text/errors.ts";
import type { Flags } from "./flags.ts";
import { type Line, printJson, styled, table, tell } from "./output/print.ts";
import { quote, shellCommand } from "./output/shell-command.ts";

/** The commands that begin work, and so may make a worktree. `waymark` is the terminal. */
const BEGIN_WORK = ["waymark", "web", "plan", "run", "apply"];
const TAKE_A_FILE = ["apply", "show", "verify"];
const MOST_NAMED = 8;

/** Runs a command in the worktree that `--worktree` asks for. */
export async function inWorktree(
  command: string,
  handler: (words: string[], flags: Flags) => Promise<number>,
  words: string[],
  given: Flags,
): Promise<number> {
  const name = typeof given.worktree === "string" ? given.worktree : `task-${randomBytes(3).toString("hex")}`;
  const worktree = await Worktree.named(name, process.cwd(), process.env);
  const isNew = !worktree.exists;
  if (isNew) requireNewWork(command, words, given, worktree);
  const flags = relocated(given, worktree);
  const files = words.map((word) => (TAKE_A_FILE.includes(command) && word !== "-" ? resolve(word) : word));
  const works = BEGIN_WORK.includes(command) || command === "resume";
  const discard = isNew ? await worktree.create() : undefined;
  try {
    if (!existsSync(worktree.project))
      throw new WaymarkError("invalid", "No file of this folder is committed, so a worktree lacks it.");
    if (works) await announce(worktree, isNew, flags);
    const own = (file: string): string => counterpart(file, worktree, flags, flags.tick === true && !isNew);
    const plans = command === "apply" ? files.map(own) : files;
    const from = flags.from && own(flags.from === "-" ? "-" : resolve(flags.from));
    process.chdir(worktree.project);
    const code = await handler(plans, { ...flags, from });
    if (works && !flags.json) tell("", ...(await closingLines(worktree, flags)));
    return code;
  } catch (error) {
    await discard?.();
    if (discard && !worktree.exists && !flags.json) tell("The new worktree was removed again.");
    throw error;
  }
}

/**
 * The worktree's copy of a plan's file, so that its ticks are merged with the work and the checkout stays as it is.
 * A copy that differs is taken only where it may have been `ticked` there.
 */
function counterpart(file: string, { checkout, folder }: Worktree, { tick }: Flags, ticked: boolean): string {
  const copy = folder + file.slice(checkout.length);
  if (
    !file.startsWith(`${checkout}/`) ||
    ![file, copy].every((path) => statSync(path, { throwIfNoEntry: false })?.isFile())
  )
    return file;
  if (readFileSync(copy).equals(readFileSync(file))) return copy;
  if (tick)
    tell(
      `The worktree's copy of the plan differs from yours. This reads and ticks ${exactText(ticked ? copy : file)}.`,
    );
  return ticked ? copy : file;
}

/** Sessions belong to their folder, so a new worktree has none to go on with. */
function requireNewWork(command: string, words: string[], { worktree, session }: Flags, { folder }: Worktree): void {
  if (!BEGIN_WORK.includes(command) || session) {
    const cause = worktree === true ? "Name the worktree: --worktree=NAME." : `There is no worktree at ${folder}.`;
    throw new WaymarkError("not_found", `${cause} git worktree list shows those that exist.`);
  }
  if (command === "apply" && words.length === 0)
    throw new WaymarkError("invalid", "A new worktree has no plan yet. Name a file: waymark show > FILE writes one.");
}

/** `--out` stays where the user typed it, and a limit on a file of the checkout holds for that file in the worktree. */
function relocated(flags: Flags, { name, checkout, folder }: Worktree): Flags {
  const moved = (glob: string): string =>
    glob.startsWith(`${checkout}/`) ? folder + glob.slice(checkout.length) : glob;
  const out = flags.out === undefined || flags.out === "-" ? flags.out : resolve(flags.out);
  return { ...flags, worktree: name, out, only: flags.only?.map(moved), never: flags.never?.map(moved) };
}

async function announce(worktree: Worktree, created: boolean, flags: Flags): Promise<void> {
  const { name, project, branch } = worktree;
  const { uncommitted = [], ignored = [] } = created ? await worktree.leftBehind() : {};
  if (flags.json) return printJson({ type: "worktree", name, folder: project, branch, created, uncommitted, ignored });
  const lacks = (what: string, paths: string[]): Line[] => {
    const more = paths.length > MOST_NAMED ? ` and ${paths.length - MOST_NAMED} more` : "";
    return paths.length > 0
      ? [styled("yellow", `It lacks ${what}: ${exactList(paths.slice(0, MOST_NAMED))}${more}`)]
      : [];
  };
  tell(
    `Working in the ${created ? "new " : ""}worktree ${exactText(project)}, on the branch ${branch}.`,
    ...lacks("your uncommitted work", uncommitted),
    ...lacks("your ignored files", ignored),
  );
}

async function closingLines(worktree: Worktree, { cwd }: Flags): Promise<Line[]> {
  const { name, folder, branch } = worktree;
  const { uncommitted, unmerged } = await worktree.progress();
  const waymark = (command: string): string => shellCommand([command], { cwd, worktree: name });
  const git = (where: string | undefined, ...args: string[]): string =>
    ["git", ...(where ? ["-C", where] : []), ...args].map(quote).join(" ");
  const commit = ["To commit what is not committed:", `${git(folder, "add", "--all")} && ${git(folder, "commit")}`];
  const review = [
    ["To see the changes:", waymark("diff")],
    ["To write a report:", waymark("report")],
    ...(uncommitted ? [commit] : []),
    ["To merge it:", git(cwd, "merge", branch)],
  ];
  return [
    `The worktree is ${exactText(folder)}, on the branch ${branch}.`,
    ...table([
      ["To go on there:", waymark("resume")],
      ...(uncommitted || unmerged ? review : []),
      ["To remove it:", `${git(cwd, "worktree", "remove", folder)} && ${git(cwd, "branch", "-d", branch)}`],
    ]),
  ];
}

import { fromProgram, namesFile, partsOf } from "../../plan/checks/command.ts";
import type { Step } from "../../plan/plan.ts";

/** "Delete the unused file X": the path is the verb's object, and ends the clause. */
const DELETES =
  /^(?:delete|remove|drop) (?:(?:the|old|unused|obsolete|empty|stale|file) )*(\S+?)(?: file)?(?:\.?$|[,;] | and )/i;
const RENAMES = /^(?:rename|move) (\S+) to (\S+?)[.,;]?(?: |$)/i;
const REMOVES = /^(delete|remove|drop|get rid of)\b/i;
const OF_A_PART = /\b(from|in|inside|within)\b/i;

/**
 * Whether the step deletes this listed file. It is `maybe` where the step removes something that may be the file, and
 * has a check that can tell. A check that names the file could pass just because it is gone, as `! grep` does.
 */
export function deletes({ title, check, files = [] }: Step, path: string): "yes" | "maybe" | "no" {
  const plain = title.replace(/[`"']/g, "").trim();
  const [, from, to] = RENAMES.exec(plain) ?? [];
  if (isNameOf(from, path) && files.some((other) => other !== path && isNameOf(to, other))) return "yes";
  if (isNameOf(DELETES.exec(plain)?.[1], path)) return "yes";
  if (!check) return "no";
  if (wantsItGone(check, path)) return "yes";
  return REMOVES.test(title) && !OF_A_PART.test(title) && !namesFile(check, path) ? "maybe" : "no";
}

function isNameOf(name: string | undefined, path: string): boolean {
  return name !== undefined && `/${path}`.endsWith(`/${name.replace(/^\.\//, "")}`);
}

/** As in `test ! -e PATH`, `[ ! -f PATH ]` or `! ls PATH`. After `||`, the check could pass in another way. */
function wantsItGone(check: string, path: string): boolean {
  if (/\|\||\bif\b/.test(check)) return false;
  return partsOf(check).some((words) => {
    const command = fromProgram(words).filter((word) => word !== "!");
    const operand = /^(?:(?:test|\[\[?) -[ef]|ls) (?:\.\/)?(.+?)(?: \]\]?)?$/.exec(command.join(" "))?.[1];
    return operand === path.replace(/^\.\//, "") && words.filter((word) => word === "!").length === 1;
  });
}

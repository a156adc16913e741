import { compileGlob } from "../../../plan/limits/glob-matcher.ts";
import type { Hook } from "../port.ts";

const LIST_OF_NAMES = /^[\w\s,|-]+$/;

/** A matcher is everything, a list of whole names in any case, or else a regular expression. It throws on a broken one. */
export function matches(matcher: string | undefined, name: string): boolean {
  if (!matcher || matcher === "*") return true;
  if (!LIST_OF_NAMES.test(matcher)) return new RegExp(matcher).test(name);
  return matcher.split(/[|,]/).some((listed) => listed.trim().toLowerCase() === name.toLowerCase());
}

/** Whether a hook's `if` lets it run for this call. Where the rule cannot be judged, it runs. */
export function meetsRule(hook: Hook, name: string, input: Record<string, unknown>, root: string): boolean {
  const [, tool, pattern] = /^([\w-]+)(?:\((.*)\))?$/s.exec(hook.if?.trim() ?? "") ?? [];
  if (!tool) return true;
  if (name !== tool && !(tool === "Edit" && name === "Write") && !name.startsWith(`${tool}__`)) return false;
  if (!pattern) return true;
  if (name === "Bash") return hasPart(String(input.command), pattern);
  if (typeof input.file_path !== "string" || /^(~|\/\/)/.test(pattern)) return true;
  const glob = pattern.includes("/") ? pattern.replace(/^\.?\//, "") : `**/${pattern}`;
  return compileGlob(glob)(input.file_path.slice(root.length + 1));
}

/** Whether any part of a command line fits a pattern such as `git push *`. */
function hasPart(command: string, pattern: string): boolean {
  const pieces = pattern.replace(/:\*$/, " *").split("*");
  const fits = (part: string): boolean => {
    let from = 0;
    return pieces.every((piece, index) => {
      const last = index === pieces.length - 1;
      const at = last ? part.lastIndexOf(piece) : part.indexOf(piece, from);
      const inPlace = at >= from && (index > 0 || at === 0) && (!last || part.endsWith(piece));
      from = at + piece.length;
      return inPlace;
    });
  };
  return [command, ...command.split(/[;&|\n(){}`]/)]
    .map((part) => part.replace(/\s+/g, " ").trim())
    .map((part) => part.replace(/^(?:(?:\w+=\S*|if|then|else|do|while|time|env|!) )+/, ""))
    .some((part) => fits(part) || fits(`${part} `));
}

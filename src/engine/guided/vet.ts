import type { Step } from "../../plan/plan.ts";
import type { GuidedRefusal } from "../../session/guided.ts";
import { parseJson } from "../../text/json.ts";
import { headline } from "../../text/text.ts";
import type { GuidedFile } from "./files.ts";
import { lostNames, mayShrink, wordsOf } from "./omissions.ts";
import { wordsIn } from "./spacing.ts";

// What keeps a reply from overwriting a file. The file tool's own guard is for long files, and lets short gaps through.

const REMARK = /^(#|\/\/|\{?\/\*|--|;|%|<!--|[([])/;
const ELLIPSIS = /^[^\p{L}\p{N}]*(\.{3}|…)[^\p{L}\p{N}]*$|^(\.{3}|…)\s/u;
const STANDS_IN = /\.{3}|…|\b(rest of|existing|unchanged|remaining|remains?|as before|omitted|other \w+s|previous)\b/i;

/** Why this content must not be written, if there is a reason. `content` is what was `sent`, with lost parts put back. */
export function vet(step: Step, { path, was }: GuidedFile, sent: string, content = sent): GuidedRefusal | undefined {
  const words = wordsOf(step);
  if (!content.trim() && was?.trim() && !/\b(empty|clear|truncate) /i.test(step.title))
    return { kind: "form", why: "was an empty code block" };
  if (path.endsWith(".json") && parseJson(content) === undefined && (!was?.trim() || parseJson(was) !== undefined))
    return { kind: "form", why: "was not valid JSON" };
  if (!was) return undefined;
  const placeholder = placeholderIn(was, sent, words);
  if (placeholder) return { kind: "partial", why: `had "${headline(placeholder, 80)}" in place of a part of the file` };
  const lost = lostNames(step, path, was, content);
  if (lost.length > 0) return { kind: "partial", why: `left out ${lost.slice(0, 5).join(", ")}` };
  const [before, after] = [linesOf(was), linesOf(content)];
  const isFragment = after.size < before.size / 2 && [...after].join().length < [...before].join().length / 2;
  return isFragment && before.size > 3 && !mayShrink(step)
    ? { kind: "partial", why: "left out most of the file" }
    : undefined;
}

/** The distinct lines, whatever their spacing. */
function linesOf(text: string): Set<string> {
  return new Set(text.split("\n").map(wordsIn).filter(Boolean));
}

/** A new line that stands for others, in a reply from which lines are missing. */
function placeholderIn(was: string, content: string, words: string): string | undefined {
  const [before, after] = [linesOf(was), linesOf(content)];
  if ([...before].every((line) => after.has(line))) return undefined;
  return [...after].find(
    (line) =>
      !before.has(line) &&
      !words.includes(line) &&
      (ELLIPSIS.test(line) || (REMARK.test(line) && STANDS_IN.test(line))),
  );
}

import type { Step } from "../../plan/plan.ts";
import type { GuidedRefusal } from "../../session/guided.ts";
import { parseJson } from "../../text/json.ts";
import { headline } from "../../text/text.ts";
import type { GuidedFile } from "./files.ts";

// What keeps a reply from overwriting a file. The file tool's own guard is for long files, and lets short gaps through.

const REMARK = /^(#|\/\/|\{?\/\*|--|;|%|<!--|[([])/;
const ELLIPSIS = /^[^\p{L}\p{N}]*(\.{3}|…)[^\p{L}\p{N}]*$|^(\.{3}|…)\s/u;
const STANDS_IN = /\.{3}|…|\b(rest of|existing|unchanged|remaining|remains?|as before|omitted|other \w+s|previous)\b/i;
const DEFINITION =
  /\b(?:def|function\*?|class|fn|func|fun|sub|struct|enum|interface|trait)\s+([\w$]+)\s*[({:<]|^(?:export\s+)?(?:const|let|var|type)\s+([\w$]+)|^([A-Za-z_]\w*)\s*=[^=]|^\s+(?:async\s+)?(?!if|for|while|switch|catch)([\w$]+)\([^()]*\)\s*\{$/gm;
const KEY = /^\s*(?:- |\[)?"?([\w@][\w./@-]*)"?\s*(?:[:=]|\]$)/gm;
const HEADING = /^#{1,6}\s+(.+?)\s*$/gm;
const SETTINGS = /\.(jsonc?|ya?ml|toml|ini|cfg|conf|properties)$|(^|\/)\.env/i;
/** A step in these words may well take out what it does not name. */
const SHRINKS =
  /\b(remov|delet|drop|strip|trim|clear|empty (the|it)|rewrit|overwrit|replac|renam|translat|simplif|shorten|inlin|extract|split|merg|dedup|move\b.*\b(from|into|out)\b)/i;

/** Why this content must not be written, if there is a reason. `why` follows "The reply". */
export function vet(step: Step, { path, was }: GuidedFile, content: string): GuidedRefusal | undefined {
  const words = `${step.title}\n${step.details ?? ""}`;
  if (!content.trim() && was?.trim() && !/\b(empty|clear|truncate) /i.test(step.title))
    return { kind: "form", why: "was an empty code block" };
  if (path.endsWith(".json") && parseJson(content) === undefined && (!was?.trim() || parseJson(was) !== undefined))
    return { kind: "form", why: "was not valid JSON" };
  if (!was) return undefined;
  const placeholder = placeholderIn(was, content, words);
  if (placeholder) return { kind: "partial", why: `had "${headline(placeholder, 80)}" in place of a part of the file` };
  if (SHRINKS.test(words)) return undefined;
  const lost = namesIn(path, was).filter((name) => !mentions(content, name) && !mentions(words, name));
  if (lost.length > 0) return { kind: "partial", why: `left out ${lost.slice(0, 5).join(", ")}` };
  const isFragment = linesOf(content).length < linesOf(was).length / 2 && content.length < was.length / 2;
  return isFragment && linesOf(was).length > 3 ? { kind: "partial", why: "left out most of the file" } : undefined;
}

function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** A new line that stands for others, in a reply from which lines are missing. */
function placeholderIn(was: string, content: string, words: string): string | undefined {
  const [before, after] = [new Set(linesOf(was)), new Set(linesOf(content))];
  if ([...before].every((line) => after.has(line))) return undefined;
  return [...after].find(
    (line) =>
      !before.has(line) &&
      !words.includes(line) &&
      (ELLIPSIS.test(line) || (REMARK.test(line) && STANDS_IN.test(line))),
  );
}

/** What the file defines: its functions, classes and constants, its keys, or its headings. */
function namesIn(path: string, text: string): string[] {
  const pattern = /\.(md|mdx|markdown)$/i.test(path) ? HEADING : SETTINGS.test(path) ? KEY : DEFINITION;
  return [...new Set([...text.matchAll(pattern)].map((match) => match.slice(1).join("")))];
}

function mentions(text: string, name: string): boolean {
  return new RegExp(`(?<![\\w$])${name.replace(/[^\w\s]/g, "\\$&")}(?![\\w$])`, "i").test(text);
}

import type { Step } from "../../plan/plan.ts";

// Asked for a whole file, a small model often sends only the part that it changed, and says nothing of the rest.

const DEFINITION =
  /\b(?:def|function\*?|class|fn|func|fun|sub|struct|enum|interface|trait)\s+([\w$]+)\s*[({:<]|^(?:export\s+)?(?:const|let|var|type)\s+([\w$]+)|^([A-Za-z_]\w*)\s*=[^=]|^\s+(?:async\s+)?(?!if|for|while|switch|catch)([\w$]+)\([^()]*\)\s*\{$/gm;
const KEY = /^\s*(?:- |\[)?"?([\w@][\w./@-]*)"?\s*(?:[:=]|\]$)/gm;
const HEADING = /^#{1,6}\s+(.+?)\s*$/gm;
const SETTINGS = /\.(jsonc?|ya?ml|toml|ini|cfg|conf|properties)$|(^|\/)\.env/i;
/** A step in these words may well take out what it does not name. */
const SHRINKS =
  /\b(remov|delet|drop|strip|trim|clear|empty (the|it)|rewrit|overwrit|replac|renam|translat|simplif|shorten|inlin|extract|split|merg|dedup|move\b.*\b(from|into|out)\b)/i;

export function wordsOf({ title, details = "" }: Step): string {
  return `${title}\n${details}`;
}

export function mayShrink(step: Step): boolean {
  return SHRINKS.test(wordsOf(step));
}

/** What the file defined and the new content does not, though the step does not speak of it. */
export function lostNames(step: Step, path: string, was: string, content: string): string[] {
  const names = namesIn(path, was);
  const named = names.filter((name) => mentions(wordsOf(step), name));
  if (mayShrink(step) && named.length === 0) return [];
  const lost = names.filter((name) => !mentions(content, name));
  // Where no name and no line is left, this is some other file.
  const isOther =
    lost.length === names.length && !was.split("\n").some((line) => /\w/.test(line) && content.includes(line.trim()));
  return isOther && !mayShrink(step) ? lost : lost.filter((name) => !named.includes(name));
}

/** Puts the top-level parts of a program that the new content has lost back in their places. */
export function withLostParts(step: Step, path: string, was: string, content: string): string {
  const lost = patternFor(path) === DEFINITION && content.trim() ? lostNames(step, path, was, content) : [];
  const nameOf = (part: string): string | undefined => namesIn(path, part)[0];
  const isLost = (part: string): boolean => lost.includes(nameOf(part) ?? "");
  const [before, parts] = [partsOf(was), partsOf(content)];
  if (!before.some(isLost)) return content;
  let place = 0;
  for (const part of before) {
    const name = nameOf(part);
    // Imports and exports define nothing, and are known by their first word.
    const twin = parts.findIndex((other) => (name ? nameOf(other) === name : firstWord(other) === firstWord(part)));
    if (twin >= 0) place = Math.max(place, twin + 1);
    else if (!name || !mentions(wordsOf(step), name)) parts.splice(place++, 0, part);
  }
  const gap = was.includes("\n\n\n") ? "\n\n\n" : "\n\n";
  return parts.join(gap) + (was.endsWith("\n") ? "\n" : "");
}

function partsOf(text: string): string[] {
  return text.trimEnd().split(/\n{2,}(?=[^\s}])/);
}

function firstWord(part: string): string {
  return /\S+/.exec(part)?.[0] ?? "";
}

function patternFor(path: string): RegExp {
  return /\.(md|mdx|markdown)$/i.test(path) ? HEADING : SETTINGS.test(path) ? KEY : DEFINITION;
}

/** What the file defines: its functions, classes and constants, its keys, or its headings. */
function namesIn(path: string, text: string): string[] {
  return [...new Set([...text.matchAll(patternFor(path))].map((match) => match.slice(1).join("")))];
}

function mentions(text: string, name: string): boolean {
  return new RegExp(`(?<![\\w$])${name.replace(/[^\w\s]/g, "\\$&")}(?![\\w$])`, "i").test(text);
}

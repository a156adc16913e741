import { isMap, isScalar, isSeq, LineCounter, type Node, type Pair, parseDocument } from "yaml";
import { type Limits, limitsSchema, PlanError, type StepStatus } from "../plan.ts";
import { nearestName, spelledName } from "../spelling.ts";
import { FILE_VERSION } from "../syntax.ts";
import type { Draft } from "./read-steps.ts";
import { splitList } from "./values.ts";

export interface FrontMatter {
  /** How many lines of the file it takes. */
  length: number;
  /** Whether it says that the file has Waymark's layout. */
  own: boolean;
  title?: string;
  limits: Limits;
  hashes: Record<string, string>;
  /** Cursor keeps a plan's steps here. */
  todos: Draft[];
  /** The entries that mean nothing to Waymark, as they were written. */
  others: string[];
}

interface Source {
  text: string;
  lineOf(node: unknown): number;
}

const MAX_CHARACTERS = 1_000_000;
const LIMITS = limitsSchema.keyof().options;
const KEYS = [...LIMITS, "waymark", "limits", "hashes", "todos", "title"] as const;
const STATUSES: Record<string, StepStatus> = { completed: "completed", done: "completed", cancelled: "skipped" };

/** `offset` counts the file's lines before `texts`. */
export function readFrontMatter(texts: string[], offset: number): FrontMatter {
  const matter: FrontMatter = { length: 0, own: false, limits: {}, hashes: {}, todos: [], others: [] };
  const open = texts.findIndex((text) => text.trim() !== "");
  if (texts[open]?.trim() !== "---") return matter;
  const close = texts.findIndex((text, index) => index > open && /^(?:---|\.\.\.)\s*$/.test(text));
  const inside = texts.slice(open + 1, close < 0 ? undefined : close);
  if (!looksLikeYaml(inside)) return matter;
  if (close < 0) throw new PlanError("The front matter that starts here has no closing --- line.", offset + open + 1);

  const { pairs, source } = parseYaml(inside, offset + open + 1);
  for (const pair of pairs) readEntry(pair, source, matter);
  return { ...matter, length: close + 1 };
}

/** A `---` can also be a rule above ordinary text. */
function looksLikeYaml(texts: string[]): boolean {
  const first = texts.find((text) => !/^\s*(?:#|$)/.test(text)) ?? "";
  if (/^\s*(?:waymark|only|never)\b/.test(first)) return true;
  const isProse = /^\p{Lu}/u.test(first) && texts.some((text) => /^(?:\d+[.)]|#{2,})\s/.test(text));
  return !isProse && /^\s*["']?[\p{L}_][\p{L}\d_-]*["']?\s?:(?:\s|$)/u.test(first);
}

function parseYaml(texts: string[], offset: number): { pairs: Pair[]; source: Source } {
  const text = texts.map(asYaml).join("\n");
  if (text.length > MAX_CHARACTERS) throw new PlanError("The front matter is larger than 1 MB.", offset);
  const lineCounter = new LineCounter();
  const lineAt = (position = 0): number => offset + Math.min(lineCounter.linePos(position).line, texts.length);
  // Everything is read as text, and the library's own search for repeated keys takes quadratic time.
  const document = parseDocument(text, { schema: "failsafe", lineCounter, uniqueKeys: false, prettyErrors: false });
  const [error] = document.errors;
  if (error) throw new PlanError(`The front matter is not valid YAML: ${error.message}.`, lineAt(error.pos[0]));
  if (!isMap(document.contents)) throw new PlanError("The front matter must be lines of `key: value`.", offset + 1);
  const source: Source = { text, lineOf: (node) => lineAt((node as Node | null)?.range?.[0]) };
  return { pairs: document.contents.items, source };
}

/** YAML takes neither tabs nor no-break spaces for indentation, nor curly quotes for quotes, though editors put them in. */
function asYaml(text: string): string {
  const spaced = text.replace(/^[\t\u00a0 ]+/, (indent) => indent.replaceAll("\t", "  ").replaceAll("\u00a0", " "));
  const plain = spaced.replace(/(?<=^[^"]{1,40}[:-]|",)\u00a0/g, " ");
  return plain.includes('"') ? plain : plain.replace(/(?<=[[,:-]\s?)[“”„]([^“”]*)[“”](?=\s?(?:[,\]]|$))/g, '"$1"');
}

function readEntry(pair: Pair, source: Source, matter: FrontMatter): void {
  const written = textOf(pair.key) ?? "";
  const key = spelledName(written, KEYS);
  const line = source.lineOf(pair.key);
  switch (key) {
    case "waymark":
      checkVersion(textOf(pair.value) ?? "", line);
      matter.own = true;
      return;
    case "only":
    case "never":
    case "never_run":
    case "outside": {
      if (matter.limits[key])
        throw new PlanError(`"${written}" is given twice. Put all its entries in one list.`, line);
      const list = limitOf(pair.value, written, line);
      if (list.length > 0) matter.limits[key] = list;
      return;
    }
    case "limits":
      if (!isMap(pair.value)) throw new PlanError(`"limits" must hold ${LIMITS.join(", ")}.`, line);
      for (const limit of pair.value.items) readEntry(limit, source, matter);
      return;
    case "hashes":
      if (!isMap(pair.value))
        throw new PlanError('"hashes" must give a hash for each path. It is safe to delete.', line);
      matter.hashes = Object.fromEntries(pair.value.items.map((file) => [textOf(file.key), textOf(file.value) ?? ""]));
      return;
    case "todos":
      if (isSeq(pair.value)) matter.todos = pair.value.items.map((todo) => draftOfTodo(todo, source));
      else matter.others.push(sourceOf(pair, source));
      return;
    case "title":
    case undefined: {
      const meant = nearestName(written, LIMITS, written.length > 6 ? 2 : 1);
      if (meant) throw new PlanError(`"${written}" is not a limit. Did you mean "${meant}"?`, line);
      if (key === "title" || written === "name") matter.title ??= textOf(pair.value);
      matter.others.push(sourceOf(pair, source));
    }
  }
}

function checkVersion(version: string, line: number): void {
  if (Number(version) === FILE_VERSION) return;
  if (Number(version) > FILE_VERSION) {
    throw new PlanError(`This plan is in format ${version}, from a newer Waymark. Update Waymark to read it.`, line);
  }
  throw new PlanError(`"waymark" must be the number of the format, ${FILE_VERSION}.`, line);
}

function limitOf(value: unknown, key: string, line: number): string[] {
  const text = textOf(value);
  if (text !== undefined && !/^(?:true|false|\d+)$/.test(text))
    return /^(?:~|null)$/.test(text) ? [] : text.split("\n").flatMap(splitList);
  const entries = isSeq(value) ? value.items.map(textOf) : [undefined];
  if (entries.every((entry) => entry !== undefined)) return entries.filter(Boolean);
  throw new PlanError(
    `"${key}" must be a list of texts in quotes, such as ["${/run|out/i.test(key) ? "npm test" : "*.lock"}"].`,
    line,
  );
}

function draftOfTodo(todo: unknown, source: Source): Draft {
  const line = source.lineOf(todo);
  const pairs = isMap(todo) ? todo.items : [];
  const field = (key: string): unknown => pairs.find((pair) => textOf(pair.key) === key)?.value;
  const title = textOf(todo) ?? textOf(field("content"));
  if (!title) throw new PlanError('This entry of "todos" has no "content".', line);
  const id = textOf(field("id"));
  const others = pairs.filter((pair) => !["id", "content", "status"].includes(textOf(pair.key) ?? ""));
  const details = others.map((pair) => sourceOf(pair, source)).join("\n");
  const status = Object.entries(STATUSES).find(([name]) => name === textOf(field("status")))?.[1] ?? "pending";
  return { line, title, status, details, ...(id && { id: { value: id, line } }) };
}

/** `undefined` for what is not plain text, such as an unquoted `*.lock` or `!src`, which YAML reads as an alias or a tag. */
function textOf(node: unknown): string | undefined {
  return isScalar(node) && !node.tag ? String(node.value ?? "").trim() : undefined;
}

function sourceOf({ key, value }: Pair, { text }: Source): string {
  return text.slice((key as Node | null)?.range?.[0], ((value ?? key) as Node | null)?.range?.[2]).trimEnd();
}

import { isMap, isNode, isScalar, isSeq, LineCounter, type Pair, parseDocument, type YAMLSeq } from "yaml";
import { nearestName, spelledName } from "../../../../text/spelling.ts";
import { type Limits, limitsSchema, PlanError } from "../../../plan.ts";
import type { StatusValue } from "../../plan-file.ts";
import { FILE_VERSION } from "../../syntax.ts";
import { splitList } from "../steps/values.ts";
import { asYaml } from "./loose-yaml.ts";

export interface FrontMatter {
  /** How many lines of the file it takes. */
  length: number;
  /** Whether it says that the file has Waymark's layout. */
  own: boolean;
  title?: string;
  /** The document that the plan was made from. */
  source?: string;
  limits: Limits;
  hashes: Record<string, string>;
  /** Cursor keeps a plan's steps here. */
  todos?: { list: YAMLSeq; source: Source };
  /** Comments, and the entries that mean nothing to Waymark, as they were written. */
  others: string;
}

export interface Source {
  text: string;
  lineOf(node: unknown): number;
  statusValue(node: unknown): StatusValue | undefined;
}

const MAX_CHARACTERS = 1_000_000;
const LIMITS = limitsSchema.keyof().options;
const KEYS = [...LIMITS, "waymark", "limits", "hashes", "made_from", "todos", "title", "name"] as const;

/** `offset` counts the file's lines before `texts`. */
export function readFrontMatter(texts: string[], offset: number): FrontMatter {
  const matter: FrontMatter = { length: 0, own: false, limits: {}, hashes: {}, others: "" };
  const open = texts.findIndex((text) => text.trim() !== "");
  if (texts[open]?.trim() !== "---") return matter;
  const close = texts.findIndex((text, index) => index > open && /^(?:---|\.\.\.)\s*$/.test(text));
  const inside = texts.slice(open + 1, close < 0 ? undefined : close);
  if (!looksLikeYaml(inside)) return matter;
  if (close < 0) throw new PlanError("The front matter that starts here has no closing --- line.", offset + open + 1);

  const { pairs, source } = parseYaml(inside, offset + open + 1);
  const understood = pairs.filter((pair) => readEntry(pair, source, matter));
  return { ...matter, length: close + 1, others: textAround(understood, source) };
}

/** A `---` can also be a rule above ordinary text. */
function looksLikeYaml(texts: string[]): boolean {
  const first = texts.find((text) => !/^\s*(?:#|$)/.test(text)) ?? "";
  if (/^\s*(?:waymark|only|never)\b/.test(first)) return true;
  const isProse = /^\p{Lu}/u.test(first) && texts.some((text) => /^(?:\d+[.)]|#{2,})\s/.test(text));
  return !isProse && /^\s*["']?[\p{L}_][\p{L}\d_-]*["']?\s?:(?:\s|$)/u.test(first);
}

function parseYaml(texts: string[], offset: number): { pairs: Pair[]; source: Source } {
  const text = asYaml(texts);
  if (text.length > MAX_CHARACTERS) throw new PlanError("The front matter is larger than 1 MB.", offset);
  const lineCounter = new LineCounter();
  const lineAt = (position = 0): number => offset + Math.min(lineCounter.linePos(position).line, texts.length);
  // Everything is read as text, and the library's own search for repeated keys takes quadratic time.
  const document = parseDocument(text, { schema: "failsafe", lineCounter, uniqueKeys: false, prettyErrors: false });
  const [error] = document.errors;
  if (error) throw new PlanError(`The front matter is not valid YAML: ${error.message}.`, lineAt(error.pos[0]));
  if (!isMap(document.contents)) throw new PlanError("The front matter must be lines of `key: value`.", offset + 1);
  const lineOf = (node: unknown): number => lineAt(isNode(node) ? node.range?.[0] : 0);
  const statusValue = (node: unknown): StatusValue | undefined => {
    const value = textOf(node);
    if (!value || !isNode(node)) return undefined;
    // Only indentation changes its width on the way to YAML, so the column is counted from the line's end.
    const start = text.indexOf(value, node.range?.[0]);
    const toEnd = `${text}\n`.indexOf("\n", start) - start;
    const line = lineAt(start);
    const column = (texts[line - offset - 1]?.length ?? 0) - toEnd;
    return start < 0 ? undefined : { line, column, text: value, completed: "completed" };
  };
  const source: Source = { text, lineOf, statusValue };
  return { pairs: document.contents.items, source };
}

/** Puts an entry into `matter`, and says whether it was one of Waymark's. */
function readEntry({ key, value }: Pair, source: Source, matter: FrontMatter): boolean {
  const written = textOf(key) ?? "";
  const name = spelledName(written, KEYS);
  const line = source.lineOf(key);
  switch (name) {
    case "waymark":
      checkVersion(textOf(value) ?? "", line);
      matter.own = true;
      return true;
    case "only":
    case "never":
    case "never_run":
    case "outside": {
      if (matter.limits[name])
        throw new PlanError(`"${written}" is given twice. Put all its entries in one list.`, line);
      const list = limitOf(value, written, line);
      if (list.length > 0) matter.limits[name] = list;
      return true;
    }
    case "limits":
      if (isMap(value) && value.items.every((limit) => readEntry(limit, source, matter))) return true;
      throw new PlanError(`"limits" can only hold ${LIMITS.join(", ")}.`, line);
    case "hashes":
      if (!isMap(value)) throw new PlanError('"hashes" must give a hash for each path. It is safe to delete.', line);
      matter.hashes = Object.fromEntries(value.items.map((file) => [textOf(file.key), textOf(file.value) ?? ""]));
      return true;
    case "made_from":
      matter.source = textOf(value) || undefined;
      return matter.source !== undefined;
    case "todos":
      if (isSeq(value) && value.items.length > 0) matter.todos = { list: value, source };
      return isSeq(value);
    case "title":
    case "name":
      matter.title ??= textOf(value);
      return false;
    case undefined:
      refuseMistypedLimit(written, line);
      return false;
  }
}

/** Throws for a misspelled limit. Kept as a note, it would restrict nothing, while its author thinks that it does. */
function refuseMistypedLimit(key: string, line: number): void {
  const meant = nearestName(key, LIMITS, key.length > 6 ? 2 : 1) ?? /^(?:only|never)/i.exec(key)?.[0].toLowerCase();
  if (meant) throw new PlanError(`"${key}" is not a limit. Did you mean "${meant}"?`, line);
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

/** `undefined` for what is not plain text, such as an alias or a tagged value. */
export function textOf(node: unknown): string | undefined {
  return isScalar(node) && !node.tag ? String(node.value ?? "").trim() : undefined;
}

/** The front matter without these entries. */
function textAround(pairs: Pair[], { text }: Source): string {
  const ranges = pairs.map(rangeOf);
  const pieces = [0, ...ranges.map(([, end]) => end)].map((start, index) => text.slice(start, ranges[index]?.[0]));
  return pieces
    .map((piece) => piece.trim())
    .filter(Boolean)
    .join("\n");
}

export function rangeOf({ key, value }: Pair): [start: number, end: number] {
  const [first, last] = [key, value].filter(isNode);
  return [first?.range?.[0] ?? 0, (last ?? first)?.range?.[1] ?? 0];
}

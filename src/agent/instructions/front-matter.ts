import { parseDocument } from "yaml";

const FENCE = /^(?:-{3,}|\.{3})\s*$/;
const KEY = /^(\s*)["']?([a-z][\w-]*)["']?\s*[:：](.*)$/is;
const MAX_VALUE = 20_000;

/** A Markdown file's front matter, and what follows it. */
export class Document {
  constructor(
    /** Each entry's value as it was written. */
    private readonly entries: Map<string, string>,
    readonly body: string,
  ) {}

  has(key: string): boolean {
    return this.entries.has(key);
  }

  /** Empty where there is no such entry. */
  text(key: string): string {
    const written = this.entries.get(key) ?? "";
    const value = /^\s*["'|>]/.test(written) ? asYaml(written) : undefined;
    return (typeof value === "string" ? value : written.replace(/^\s*[|>][+-]?\s*\n/, "")).replace(/\s+/g, " ").trim();
  }

  /** A YAML list, or else one text that `separator` divides. */
  list(key: string, separator: RegExp): string[] {
    const value = asYaml(this.entries.get(key) ?? "");
    const items = Array.isArray(value)
      ? value.map(String)
      : this.text(key)
          .replace(/^- |^\[|\]$/g, "")
          .split(/ - /);
    return items.flatMap((item) => item.split(separator).map((part) => part.trim())).filter(Boolean);
  }

  flag(key: string): boolean | undefined {
    const [, yes, no] = /^[“‘]?(?:(true|yes|on|1)|(false|no|off|0))\b/i.exec(this.text(key)) ?? [];
    return yes ? true : no ? false : undefined;
  }
}

/**
 * Entries are read one by one. Other agents accept what is not YAML, such as a colon in a description or the hint
 * `[file] [line]`, and one such entry must not cost the others.
 */
export function readDocument(text: string): Document | { problem: string } {
  const lines = text.trim().split("\n");
  const first = lines.slice(1).find((line) => !/^\s*(#|$)/.test(line)) ?? "";
  const indent = KEY.exec(first)?.[1];
  if (!FENCE.test(lines[0] ?? "") || (indent === undefined && !FENCE.test(first)))
    return new Document(new Map(), text.trim());
  const end = lines.findIndex((line, index) => index > 0 && FENCE.test(indent ? line.trim() : line));
  if (end < 0) return { problem: "has front matter with no closing ---" };
  const entries = new Map<string, string>();
  let key = "";
  // A pasted no-break space is no white space to YAML.
  const head = lines.slice(1, end).map((line) => line.replaceAll("\u00a0", " "));
  for (const line of head.filter((line) => !line.startsWith("#"))) {
    const [, space, name, value = ""] = KEY.exec(line) ?? [];
    const starts = name !== undefined && space?.length === indent?.length;
    if (starts) key = name.toLowerCase().replaceAll("_", "-");
    entries.set(key, (starts ? value : `${entries.get(key) ?? ""}\n${line}`).slice(0, MAX_VALUE));
  }
  return new Document(
    entries,
    lines
      .slice(end + 1)
      .join("\n")
      .trim(),
  );
}

/** `undefined` where it is not valid. */
function asYaml(written: string): unknown {
  try {
    const document = parseDocument(`value: ${written}`, { schema: "failsafe", logLevel: "silent" });
    return document.errors.length > 0 ? undefined : document.toJS().value;
  } catch {
    // An unquoted glob such as `*.ts` is an alias to YAML, and fails only here.
    return undefined;
  }
}

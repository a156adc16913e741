import { readFile, stat } from "node:fs/promises";
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { decodeText } from "../../text/decode.ts";
import { visibleText } from "../../text/display.ts";
import { messageOf, WaymarkError } from "../../text/errors.ts";
import { nearestName, spelledName } from "../../text/spelling.ts";
import { headline } from "../../text/text.ts";
import { KEYS, type Written, writtenSchema } from "./schema.ts";

const SYNTAX_ERRORS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: "expected a number, true, false, or a name or text in straight double quotes",
  PropertyNameExpected: "a name in double quotes is missing",
  ValueExpected: "a value is missing",
  ColonExpected: "a colon is missing",
  CommaExpected: "a comma is missing before this",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "there is more text after the closing }",
  UnexpectedEndOfComment: "a comment is never closed",
  UnexpectedEndOfString: "a closing quote is missing",
  InvalidEscapeCharacter: "a backslash must be doubled",
  InvalidUnicode: "a backslash must be doubled",
  InvalidCharacter: "a text holds a tab or another control character",
};

/** Reads JSON with comments. What is wrong is a `WaymarkError` with the file and the line; what is unknown, a warning. */
export async function readSettingsFile(file: string): Promise<{ written: Written; warnings: string[] }> {
  const text = await readText(file);
  const about = (offset: number, cause: string): string =>
    visibleText(`${file}, line ${text.slice(0, offset).split("\n").length}: ${cause}`);
  const invalid = (offset: number, cause: string): WaymarkError => new WaymarkError("invalid", about(offset, cause));

  const root = parseJson(text, invalid);
  const nodes = new Map<string, Node>();
  const unknown: { name: string; offset: number }[] = [];
  for (const { offset, children: [nameNode, value] = [] } of root?.children ?? []) {
    const name = String(nameNode?.value);
    const key = spelledName(name, KEYS);
    if (key && nodes.has(key)) throw invalid(offset, `"${name}" is set twice. Keep one.`);
    if (key && value && value.type !== "null") nodes.set(key, value);
    if (!key && !/^(?:\$|\/\/|_?comment)/.test(name)) unknown.push({ name, offset });
  }

  const result = writtenSchema.safeParse(
    Object.fromEntries([...nodes].map(([key, node]) => [key, getNodeValue(node)])),
  );
  if (result.success) {
    const warnings = unknown.slice(0, 20).map(({ name, offset }) => about(offset, whyIgnored(name)));
    return { written: result.data, warnings };
  }
  const { path = [], message } = result.error.issues[0] ?? {};
  const [key, ...inner] = path.filter((part) => typeof part !== "symbol");
  const node = nodes.get(String(key));
  throw invalid((node && findNodeAtLocation(node, inner))?.offset ?? 0, `"${path.join(".")}" ${message}.`);
}

export async function readText(file: string, megabytes = 1): Promise<string> {
  const most = megabytes * 1_000_000;
  let cause: string;
  try {
    const stats = await stat(file);
    const text = stats.isFile() && stats.size <= most ? decodeText(await readFile(file)) : undefined;
    if (text !== undefined) return text;
    cause = stats.size > most ? `it is larger than ${megabytes} MB` : "it is not a text file";
  } catch (error) {
    cause = messageOf(error);
  }
  throw new WaymarkError("invalid", `The settings in ${file} cannot be read: ${cause}.`);
}

/** The top object, or `undefined` for a file with nothing but comments. */
export function parseJson(text: string, invalid: (offset: number, cause: string) => Error): Node | undefined {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(withoutPasteMarks(text), errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch (error) {
    throw error instanceof RangeError ? invalid(0, "the brackets are nested too deeply.") : error;
  }
  const [first] = errors;
  if (first)
    throw invalid(
      first.offset,
      `this is not valid JSON: ${SYNTAX_ERRORS[printParseErrorCode(first.error)] ?? "a number is malformed"}.`,
    );
  if (root && root.type !== "object")
    throw invalid(root.offset, 'the settings must be an object, such as { "tries": 3 }.');
  return root;
}

/** Text pasted from a web page or a chat has no-break spaces, or a code fence around it. Offsets stay as they are. */
export function withoutPasteMarks(text: string): string {
  return text.replace(/"(?:[^"\\\n]|\\.)*"?|(\u00a0|^```\w*)/gm, (match, mark) =>
    mark ? " ".repeat(match.length) : match,
  );
}

function whyIgnored(name: string): string {
  const meant = nearestName(name, KEYS, name.length > 6 ? 3 : 2);
  const hint = meant ? `Did you mean "${meant}"?` : `The settings are ${KEYS.join(", ")}.`;
  return `"${headline(name, 60)}" is not a setting, and is ignored. ${hint}`;
}

import type { Node } from "web-tree-sitter";
import { headline } from "../../../text/text.ts";
import { withTree } from "./parser.ts";
import { heredocText, type Word, wordOf } from "./words.ts";

/** A simple command: its assignments, its program and its arguments. */
export type Part = Word[];

export interface Script {
  /** Every simple command, however deeply it is nested. */
  parts: Part[];
  /** What is redirected to standard input: files, and the texts of here-documents and here-strings. */
  files: Word[];
  texts: string[];
  /**
   * The first thing that makes the command more than its parts joined by `&&`, `||`, `;`, `&` and `|`: a redirection to
   * a file, a substitution, a loop, or whatever the parser and Bash might read differently.
   */
  obstacle?: string;
}

const JOINS = new Set(["program", "list", "pipeline"]);
const OPERATORS = new Set(["&&", "||", ";", "&", "|", "|&"]);
const REDIRECTS = new Set(["file_redirect", "heredoc_redirect", "herestring_redirect"]);
const HARMLESS_REDIRECT = /^([12]?>&[12-]|([12&]?>>?|<) *\/dev\/null)$/;
const FILE_TEST = /^\[ (! )?-[defrswxL] [\w./-]+ \]$/;
const SPACE_IN_LINE = /^([ \t](\\\n)?)+$/;
const SPACE = /^([ \t\n]|(?<=[ \t])\\\n)*$/;
const MAX_DEPTH = 500;

export function parseScript(command: string): Promise<Script> {
  return withTree(command, (root) => {
    const all = (...types: string[]): Node[] => root.descendantsOfType(types);
    const inputs = all("file_redirect").flatMap((node) => inputOf(node) ?? []);
    const margins = command.slice(0, root.startIndex) + command.slice(root.endIndex);
    return {
      parts: all("command")
        .filter((node) => !spellsWord(node))
        .map((node) => wordNodes(node).map(({ text }) => wordOf(text))),
      files: inputs.filter(({ text }) => text !== "/dev/null"),
      texts: [
        ...all("heredoc_body").map(({ text }) => text),
        ...all("herestring_redirect").map((node) => wordOf(node.lastChild?.text ?? "").text),
      ],
      obstacle: root.hasError || !SPACE.test(margins) ? "syntax that could not be read" : obstacleIn(root, command, 0),
    };
  });
}

/** A prefix that was pasted from a web page may have no-break spaces between its words. */
export function parsePrefix(prefix: string): Promise<Script> {
  return parseScript(prefix.replaceAll("\u00a0", " "));
}

/**
 * Whether this is the `cat` in `"$(cat <<'EOF' …)"`, which only produces a literal word and does not count as a
 * command.
 */
function spellsWord(command: Node): boolean {
  const word = command.text === "cat" ? command.parent?.parent?.parent : undefined;
  return word?.type === "string" && wordOf(word.text).kind === "literal";
}

function wordNodes(command: Node): Node[] {
  return command.children.filter(({ type }) => !REDIRECTS.has(type));
}

function inputOf(redirect: Node): Word | undefined {
  const [operator, file, ...rest] = redirect.children;
  return operator?.type === "<" && file && rest.length === 0 ? wordOf(file.text) : undefined;
}

function obstacleIn(node: Node, command: string, depth: number): string | undefined {
  const named = `\`${headline(node.text, 60)}\``;
  const inChildren = (children: Node[], space: RegExp): string | undefined => {
    if (depth > MAX_DEPTH || !gapsOf(node, command).every((gap) => space.test(gap))) return named;
    for (const child of children) {
      const obstacle = obstacleIn(child, command, depth + 1);
      if (obstacle) return obstacle;
    }
    return undefined;
  };
  if (OPERATORS.has(node.type)) return undefined;
  if (JOINS.has(node.type)) return inChildren(node.children, SPACE);
  const startsWord = /^\s?$/.test(command.charAt(node.startIndex - 1));
  switch (node.type) {
    case "comment":
      return startsWord ? undefined : named;
    case "test_command":
      return FILE_TEST.test(node.text) ? undefined : named;
    case "redirected_statement":
      // The grammar drops the `-` of `git commit -F - <<EOF`.
      return inChildren(node.children, /^( - |[ \t]*)$/);
    case "command": {
      const dynamic = wordNodes(node).find(({ text }) => wordOf(text).kind === "dynamic");
      if (dynamic) return `the expansion \`${headline(dynamic.text, 60)}\``;
      return inChildren(
        node.children.filter(({ type }) => REDIRECTS.has(type)),
        SPACE_IN_LINE,
      );
    }
    case "file_redirect":
      // In `a2>&1` the digit belongs to the word.
      if (/^\d/.test(node.text) && !startsWord) return named;
      return HARMLESS_REDIRECT.test(node.text) || inputOf(node)?.kind === "literal"
        ? undefined
        : `the redirection ${named}`;
    case "heredoc_redirect":
      return heredocText(node.text) === undefined ? `the here-document ${named}` : undefined;
    case "herestring_redirect":
      return wordOf(node.text.replace(/^<<< */, "")).kind === "dynamic" ? named : undefined;
    default:
      return named;
  }
}

/** What the parser skipped between a node's children, and anything before or after them. */
function gapsOf({ children, startIndex, endIndex }: Node, command: string): string[] {
  const starts = [startIndex, ...children.map((child) => child.endIndex)];
  const gaps = starts.map((start, index) => command.slice(start, children[index]?.startIndex ?? endIndex));
  return gaps.filter((gap, index) => gap !== "" || (index > 0 && index < children.length));
}

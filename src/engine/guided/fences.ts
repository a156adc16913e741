// Code fences: writing one around a file, and finding the file in a reply.

const FENCE = /^[ \t]*(`{3,}|~{3,})[ \t]*([^`]*)$/;
const MARKDOWN = /\.(md|mdx|markdown)$/i;
const SHELL = /^(sh|bash|zsh|shell|console)$/i;
const LANGUAGES: Record<string, string> = { md: "markdown", py: "python", js: "javascript", yml: "yaml", txt: "text" };

interface Block {
  language: string;
  text: string;
}

interface Mark {
  line: number;
  fence: string;
  language: string;
}

export function fenced(path: string, text: string): string {
  const longest = (text.match(/^[ \t]*`{3,}/gm) ?? []).reduce((most, run) => Math.max(most, run.trim().length), 2);
  const fence = "`".repeat(longest + 1);
  const extension = /[^/]\.(\w+)$/.exec(path)?.[1] ?? "txt";
  return `${fence}${LANGUAGES[extension] ?? extension}\n${text.replace(/\n$/, "")}\n${fence}`;
}

export function withoutThoughts(reply: string): string {
  return reply.replace(/^\s*<think>.*?<\/think>/s, "");
}

/** The new content of a file, from a reply. It is `undefined` where there is no block, or a block never closes. */
export function contentIn(reply: string, path: string, was: string | null): string | undefined {
  const answer = withoutThoughts(reply).replaceAll("\r\n", "\n");
  const nested = MARKDOWN.test(path) || marksIn(was?.split("\n") ?? []).length > 0;
  const blocks = isBareFile(answer, was) ? [{ language: "", text: answer.trim() }] : blocksIn(answer, nested);
  const text = blocks && likeliest(blocks, path, was)?.text;
  if (text === undefined) return undefined;
  const body = text.replace(/\n+$/, "");
  return body && body + (was ? (/\n*$/.exec(was)?.[0] ?? "") : "\n");
}

/** Prose is often sent with no fence. It is told from talk about the file by starting as the file does. */
function isBareFile(answer: string, was: string | null): boolean {
  const [first] = was?.trim().split("\n") ?? [];
  return !!first && !FENCE.test(first) && answer.trim().split("\n")[0] === first;
}

function marksIn(lines: string[]): Mark[] {
  return lines.flatMap((text, line) => {
    const [, fence, info = ""] = FENCE.exec(text) ?? [];
    return fence ? [{ line, fence, language: info.trim() }] : [];
  });
}

function closes(mark: Mark, opening: Mark): boolean {
  return !mark.language && mark.fence.startsWith(opening.fence);
}

/** Models seldom lengthen the fence around a file that holds fences, so there a block runs to the last close that fits. */
function blocksIn(answer: string, nested: boolean): Block[] | undefined {
  const lines = answer.split("\n");
  const blocks: Block[] = [];
  let [opening, ...marks] = marksIn(lines);
  while (opening) {
    const start = opening;
    const end = nested
      ? marks.findLastIndex((mark, index) => closes(mark, start) && arePaired(marks.slice(0, index), start))
      : marks.findIndex((mark) => closes(mark, start));
    if (end < 0) return undefined;
    blocks.push({ language: start.language, text: lines.slice(start.line + 1, marks[end]?.line).join("\n") });
    [opening, ...marks] = marks.slice(end + 1);
  }
  return blocks;
}

/** A fence that is shorter than the outer one is only text. */
function arePaired(marks: Mark[], outer: Mark): boolean {
  let open: Mark | undefined;
  for (const mark of marks.filter(({ fence }) => fence.startsWith(outer.fence))) {
    if (!open) open = mark;
    else if (closes(mark, open)) open = undefined;
    else if (mark.fence === open.fence) return false;
  }
  return !open;
}

/** Beside the file, a reply may quote the old one, or show how to run the new one. */
function likeliest(blocks: Block[], path: string, was: string | null): Block | undefined {
  const known = new Set(was?.split("\n").map((line) => line.trim()));
  const kept = ({ text }: Block): number =>
    text.split("\n").filter((line) => line.trim() && known.has(line.trim())).length;
  const isAside = ({ language, text }: Block): number =>
    Number(text.trim() === was?.trim() || (SHELL.test(language) && !/\.(ba|z)?sh$/.test(path)));
  return blocks.toSorted((a, b) => isAside(a) - isAside(b) || kept(b) - kept(a))[0];
}

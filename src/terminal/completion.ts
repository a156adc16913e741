import type { AutocompleteItem, AutocompleteProvider } from "@earendil-works/pi-tui";
import type { Slash } from "../present/slash-commands.ts";
import { plainText } from "../text/text.ts";

const MOST_PATHS = 30;

/** Completes `/commands` at the start of the input, and `@paths` anywhere. */
export function completion(
  findSlashes: () => Promise<Slash[]>,
  findPaths: (query: string, limit: number) => Promise<string[]>,
): AutocompleteProvider {
  let slashes: Slash[] = [];
  return {
    async getSuggestions(lines, row, column) {
      const prefix = wordAt(lines, row, column);
      if (!prefix) return null;
      // Custom commands are files, so they are read when a command is begun, and not at each key.
      if (prefix === "/" || (prefix.startsWith("/") && slashes.length === 0)) slashes = await findSlashes();
      if (prefix.startsWith("/")) return { prefix, items: commandItems(slashes, prefix) };
      const query = prefix.replace(/^@"?/, "");
      const paths = await findPaths(query, MOST_PATHS).catch((): string[] => []);
      // With nothing left to complete, Enter must send the message.
      const whole = query === "diff" || (paths.includes(query) && !query.endsWith("/"));
      return whole ? null : { prefix, items: paths.filter(isTypable).map(pathItem) };
    },

    applyCompletion(lines, row, column, { value }, prefix) {
      const word = wordAt(lines, row, column);
      // The suggestions can lag behind fast typing. Enter must not then run a command that was suggested for an older
      // word.
      const isWhole = slashes.some(({ name }) => word === `/${name}`);
      if (!word || (word !== prefix && word.startsWith("/") && (isWhole || !value.startsWith(word)))) {
        return { lines, cursorLine: row, cursorCol: column };
      }
      const line = lines[row] ?? "";
      const start = `${line.slice(0, column - word.length)}${value}${value.endsWith("/") ? "" : " "}`;
      return { lines: lines.with(row, start + line.slice(column)), cursorLine: row, cursorCol: start.length };
    },
  };
}

function wordAt(lines: string[], row: number, column: number): string | undefined {
  const before = lines[row]?.slice(0, column) ?? "";
  if (row === 0 && /^\/[\p{L}\p{M}\p{N}_.:-]*$/u.test(before)) return before;
  return /(?<=^|\s)@(?:"[^"]*|[^\s"]*)$/.exec(before)?.[0];
}

function commandItems(slashes: Slash[], prefix: string): AutocompleteItem[] {
  return slashes
    .map(({ name, hint, description }) => ({ value: `/${name}`, label: `/${name} ${hint ?? ""}`, description }))
    .filter(({ value }) => value.startsWith(prefix))
    .sort((a, b) => Number(b.value === prefix) - Number(a.value === prefix));
}

function isTypable(path: string): boolean {
  return path === plainText(path) && !/[\t\n"]/.test(path);
}

function pathItem(path: string): AutocompleteItem {
  return { value: /\s/.test(path) ? `@"${path}"` : `@${path}`, label: path };
}

import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Language, type Node, Parser } from "web-tree-sitter";

let loading: Promise<Parser> | undefined;

/** Parses a Bash command and calls `read` with its tree, which is freed afterwards. */
export async function withTree<T>(command: string, read: (root: Node) => T): Promise<T> {
  loading ??= load();
  const tree = (await loading).parse(command);
  if (!tree) throw new Error("The shell parser could not read the command.");
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

async function load(): Promise<Parser> {
  await Parser.init({ wasmBinary: wasm("web-tree-sitter/web-tree-sitter.wasm") });
  // V8 would go on to optimise the grammar's huge lexer, which takes most of a second and holds up the exit.
  setFlagsFromString("--no-wasm-dynamic-tiering --no-wasm-tier-up");
  try {
    const parser = new Parser().setLanguage(await Language.load(wasm("tree-sitter-bash/tree-sitter-bash.wasm")));
    // The lexer is compiled at its first use.
    parser.parse("echo ready")?.delete();
    return parser;
  } finally {
    setFlagsFromString("--wasm-dynamic-tiering --wasm-tier-up");
  }
}

/** The build puts these files beside the bundle. Run from source, they are in their packages. */
function wasm(name: string): Buffer {
  const bundled = new URL(basename(name), import.meta.url);
  return readFileSync(existsSync(bundled) ? bundled : createRequire(import.meta.url).resolve(name));
}

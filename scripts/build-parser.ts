import { copyFile, mkdir } from "node:fs/promises";
import { basename, join } from "node:path";

const FILES = [
  "node_modules/web-tree-sitter/web-tree-sitter.wasm",
  "node_modules/tree-sitter-bash/tree-sitter-bash.wasm",
];

/** Copies the shell parser's two WebAssembly files next to the bundle, and returns their source paths. */
export async function copyParser(root: string, outdir: string): Promise<string[]> {
  await mkdir(outdir, { recursive: true });
  await Promise.all(FILES.map((file) => copyFile(join(root, file), join(outdir, basename(file)))));
  return FILES;
}

import type { BuildOptions } from "esbuild";
import manifest from "../package.json" with { type: "json" };

/** Packages with native code, which are installed rather than bundled. */
export const NATIVE = ["libsql", "@vscode/ripgrep", "koffi"];

/**
 * The options shared by the command's bundle and the library's. All chunks go in one folder, beside the assets they
 * load.
 */
export const BUNDLE = {
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // Its default build loads its parts in a way that no bundler can follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  define: { WAYMARK_VERSION: JSON.stringify(manifest.version) },
  metafile: true,
  logLevel: "warning",
} satisfies BuildOptions;

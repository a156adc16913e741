import { join } from "node:path";
import { build } from "esbuild";

/** Bundles the panel into `panel/`, where the server looks for it. Returns the source files that were bundled. */
export async function buildPanel(root: string, outdir: string): Promise<string[]> {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: ["web/main.tsx", "web/index.html", "web/icon.svg"],
    outdir: join(outdir, "panel"),
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: ["chrome123", "firefox128", "safari17.5"],
    loader: { ".html": "copy", ".svg": "copy", ".woff2": "file" },
    metafile: true,
    logLevel: "warning",
  });
  return Object.keys(metafile.inputs);
}

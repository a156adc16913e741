// Builds the package when npm installs it from a clone or a git URL. Plain JavaScript: nothing may be installed yet.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

const root = resolve(import.meta.dirname, "..");
const { npm_config_global: global, npm_config_location: location, _PACOTE_NO_PREPARE_: gitUrl } = process.env;

function npm(...args) {
  const here = ["--global=false", "--location=project", "--prefix", root];
  // What `npm pack` prints is the tarball's name, which callers capture.
  execFileSync("npm", [...args, ...here], { stdio: ["ignore", process.stderr, process.stderr] });
}

// npm would report success, and leave a link to a clone that it has deleted.
if (gitUrl && (global === "true" || location === "global")) {
  console.error("npm cannot install a package that needs a build straight from git with --global. Pack it first:");
  console.error(`  npm install --global "./$(npm pack --silent '${gitUrl.split("\n").at(-1)}')"`);
  process.exit(1);
}

// With --global or --omit=dev, npm leaves out what the build needs.
if (!existsSync(join(root, "node_modules/tsx"))) npm("ci", "--include=dev", "--ignore-scripts");
npm("run", "build");

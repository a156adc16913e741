import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import type { Env } from "../../system/env.ts";
import { importModule } from "../../system/import-module.ts";
import { messageOf } from "../../text/errors.ts";
import { headline } from "../../text/text.ts";
import { ModelFailureError } from "../failure/error.ts";
import type { Library } from "./library.ts";
import { binariesFor, type Machine } from "./machine.ts";

const VERSION = "3.21.1";
const INSTALL = ["install", "--omit=optional", "--ignore-scripts", "--no-audit", "--no-fund", "--global=false"];

/** node-llama-cpp, kept in the state folder: it is too large to be a part of every install. */
export class Runtime {
  private readonly binaries: string[];
  private readonly folder: string;

  constructor(
    state: string,
    private readonly machine: Machine,
  ) {
    this.binaries = binariesFor(machine);
    this.folder = join(state, "runtime", `${VERSION}-${this.binaries.at(-1)}`);
  }

  get description(): string {
    return `the runtime node-llama-cpp ${VERSION} from npm (${this.machine.gpu ? "up to 730" : "about 85"} MB)`;
  }

  get isInstalled(): boolean {
    return existsSync(this.entry);
  }

  private get entry(): string {
    return join(this.folder, "node_modules/node-llama-cpp/dist/index.js");
  }

  /** Installs into a temporary folder and renames it, so that a partial install is never used. */
  async install(env: Env, signal: AbortSignal): Promise<void> {
    await mkdir(dirname(this.folder), { recursive: true });
    const staging = await mkdtemp(`${this.folder}.part-`);
    const names = ["node-llama-cpp", ...this.binaries.map((binary) => `@node-llama-cpp/${binary}`)];
    const dependencies = Object.fromEntries(names.map((name) => [name, VERSION]));
    const PATH = [env.PATH, dirname(process.execPath)].filter(Boolean).join(delimiter);
    try {
      await writeFile(join(staging, "package.json"), JSON.stringify({ private: true, dependencies }));
      const args = [...INSTALL, "--fetch-retries=1", "--fetch-retry-mintimeout=1000", "--prefix", staging];
      await promisify(execFile)("npm", args, { cwd: staging, env: { ...env, PATH }, signal });
      if (this.isInstalled) return;
      await rm(this.folder, { recursive: true, force: true });
      await rename(staging, this.folder);
    } catch (error) {
      if (this.isInstalled) return;
      const why = headline(
        /^npm (?:error|ERR!) (?!code|syscall|errno)(.+)/m.exec(messageOf(error))?.[1] ?? messageOf(error),
        200,
      );
      throw new ModelFailureError(
        "unavailable",
        `npm could not install node-llama-cpp (${why}): mend that, or use Ollama.`,
      );
    } finally {
      await rm(staging, { recursive: true, force: true, maxRetries: 3 });
    }
  }

  load(): Promise<Library> {
    return importModule(pathToFileURL(this.entry).href);
  }
}

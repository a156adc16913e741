import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Script } from "node:vm";
import { stateFolder } from "../../agent/settings/folders.ts";

export interface CodeCache {
  get(chunk: string): Buffer | undefined;
  keep(chunk: string, script: Script): void;
  /** Writes the cache, if any chunk was missing from it or was rejected. */
  save(): void;
}

/** Only commands that run a model use the cache. The others are quick, and some must not write to the state folder. */
const COMMANDS = /^(ask|plan|run|apply|resume|web|acp)$/;
const NO_CACHE: CodeCache = { get: () => undefined, keep: () => {}, save: () => {} };

/**
 * V8's compiled code for the chunks that a command uses, kept in the state folder, where no sandboxed command can
 * reach it. A chunk's name holds a hash of its text, and V8 rejects what another version wrote. It is only a cache:
 * whatever goes wrong, the command runs without it.
 */
export function codeCache(command = "", env: NodeJS.ProcessEnv): CodeCache {
  if (!COMMANDS.test(command)) return NO_CACHE;
  // A relative WAYMARK_HOME could point into the project, whose files must not be run as compiled code.
  if (env.NODE_DISABLE_COMPILE_CACHE || /^[^/~]/.test(env.WAYMARK_HOME ?? "")) return NO_CACHE;
  const state = stateFolder(env);
  const file = join(state, "compiled", `${command}-${process.arch}`);
  const stored = read(file);
  const scripts = new Map<string, Script>();
  return {
    get: (chunk) => stored.get(chunk),
    keep: (chunk, script) => void scripts.set(chunk, script),
    save(): void {
      const missed = [...scripts.values()].some(({ cachedDataRejected }) => cachedDataRejected !== false);
      if (missed && existsSync(state)) write(file, scripts, stored);
    },
  };
}

/** The file is a line of JSON with each chunk's name and length, and then their code. */
function read(file: string): Map<string, Buffer> {
  try {
    const bytes = readFileSync(file);
    let end = bytes.indexOf("\n") + 1;
    const lengths: [string, number][] = JSON.parse(bytes.toString("utf8", 0, end));
    const code = new Map<string, Buffer>();
    for (const [chunk, length] of lengths) {
      code.set(chunk, bytes.subarray(end, end + length));
      end += length;
    }
    return end === bytes.length ? code : new Map();
  } catch {
    return new Map();
  }
}

function write(file: string, scripts: Map<string, Script>, stored: Map<string, Buffer>): void {
  const temporary = `${file}.${process.pid}`;
  try {
    // What other runs of this build needed stays, so that they do not keep rewriting each other's file.
    const code = new Map([...stored].filter(([chunk]) => existsSync(join(__dirname, chunk))));
    for (const [chunk, script] of scripts) code.set(chunk, script.createCachedData());
    const lengths = [...code].map(([chunk, bytes]) => [chunk, bytes.length]);
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    // V8 does not verify the content, so the file is flushed to disk before it is renamed.
    writeFileSync(temporary, Buffer.concat([Buffer.from(`${JSON.stringify(lengths)}\n`), ...code.values()]), {
      flush: true,
    });
    renameSync(temporary, file);
  } catch {
    if (existsSync(temporary)) rmSync(temporary);
  }
}

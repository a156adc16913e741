#!/usr/bin/env node
// The command's entry point. It loads the bundle's chunks itself so that V8's compiled code can be reused between runs,
// which Node 20 does not offer. Compiling is a large part of a start, and Waymark needs that saving to start no later
// than Codex. scripts/build-command.ts builds the chunks.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";
import { codeCache } from "./code-cache.ts";

declare const MAIN_CHUNK: string;

interface Chunk {
  exports: unknown;
}

const cache = codeCache(process.argv[2], process.env);
const chunks = new Map<string, Chunk>();
const importMeta = { url: pathToFileURL(__filename).href };

/** The chunks' `require`. Anything that is not a chunk is left to Node. */
function load(name: string): unknown {
  if (!name.startsWith("./cli-")) return require(name);
  const known = chunks.get(name);
  if (known) return known.exports;
  const chunk = { exports: {} };
  chunks.set(name, chunk);
  const filename = join(__dirname, name);
  const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData: cache.get(name) });
  cache.keep(name, script);
  script.runInThisContext()(chunk, load, __dirname, importMeta);
  return chunk.exports;
}

process.on("exit", cache.save);
load(MAIN_CHUNK);

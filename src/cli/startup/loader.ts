#!/usr/bin/env node
// The command's entry. It loads the bundle's chunks itself, because Node 20 has no other way to reuse compiled code,
// and compiling takes longer than all the rest of a start. scripts/build-command.ts gives the chunks their form.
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
const importModule = (url: string): Promise<unknown> => import(url);

function load(name: string): unknown {
  if (!name.startsWith("./")) return require(name);
  const known = chunks.get(name);
  if (known) return known.exports;
  const chunk = { exports: {} };
  chunks.set(name, chunk);
  const filename = join(__dirname, name);
  const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData: cache.get(name) });
  cache.keep(name, script);
  script.runInThisContext()(chunk, load, importMeta, importModule);
  return chunk.exports;
}

process.on("exit", cache.save);
load(MAIN_CHUNK);

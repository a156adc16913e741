import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { cpus, homedir, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { freePort } from "../../scripts/free-port.ts";
import { thisMachine, usableCores } from "../../src/models/local/machine.ts";
import { Runtime } from "../../src/models/local/runtime.ts";

/**
 * Real weights for tests and evaluations, fetched once into the user's cache folder. Each function rejects with a
 * reason that is fit for a named skip. `npx tsx test/real/weights.ts` prints the GGUF's path.
 */

/** Small enough for two cores. It tests protocols and guarantees, not skill. */
export const MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";
export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "waymark-tests");

const FILES = ["config", "generation_config", "tokenizer", "tokenizer_config", "special_tokens_map"]
  .map((name) => `${name}.json`)
  .concat("model.safetensors");
const OLLAMA = "ollama=0.24.0=cpu*";
const run = promisify(execFile);

/** The path of the model as a GGUF file. Ollama converts it from the publisher's safetensors. */
export async function testModel(): Promise<string> {
  const gguf = join(CACHE, "smollm2-135m-instruct.gguf");
  if (fs.existsSync(gguf)) return gguf;
  await ollamaProgram();
  const folder = fs.mkdtempSync(join(CACHE, "converting-"));
  try {
    for (const file of FILES) await fetchTo(folder, file);
    const ollama = await startOllama();
    try {
      await ollama.create("converted", `FROM ${folder}`);
      const [, blob = ""] = /^FROM (\/.*)$/m.exec(await ollama.command("show", "converted", "--modelfile")) ?? [];
      fs.copyFileSync(blob, join(folder, "model.gguf"));
      fs.renameSync(join(folder, "model.gguf"), gguf);
    } finally {
      await ollama.stop();
    }
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
  return gguf;
}

/** Gives a state folder the `local` provider's runtime, which is installed only once, by the product's own code. */
export async function lendRuntime(state: string): Promise<void> {
  const runtime = new Runtime(CACHE, thisMachine(process.env));
  if (!runtime.isInstalled) await runtime.install(process.env, AbortSignal.timeout(300_000));
  if (state !== CACHE) fs.symlinkSync(join(CACHE, "runtime"), join(state, "runtime"));
}

/** llama.cpp's threads spin while they wait for each other, so on a busy machine one is many times faster than two. */
export async function idleCores(): Promise<number> {
  const idleTime = (): number => cpus().reduce((total, { times }) => total + times.idle, 0);
  const before = idleTime();
  await sleep(1000);
  return Math.max(1, Math.min(4, usableCores(), Math.round((idleTime() - before) / 1000)));
}

export interface Ollama {
  origin: string;
  command(...args: string[]): Promise<string>;
  create(name: string, modelfile: string): Promise<void>;
  stop(): Promise<void>;
}

/** An Ollama of its own, on a free loopback port, with no models. */
export async function startOllama(settings: Record<string, string> = {}): Promise<Ollama> {
  const program = await ollamaProgram();
  const home = fs.mkdtempSync(join(tmpdir(), "waymark-ollama-"));
  const origin = `http://127.0.0.1:${await freePort()}`;
  const env = { PATH: process.env.PATH, HOME: home, OLLAMA_HOST: origin, OLLAMA_NO_CLOUD: "1", ...settings };
  const server = spawn(program, ["serve"], { env, stdio: "ignore" });
  const ended = once(server, "exit");
  const command = async (...args: string[]): Promise<string> => (await run(program, args, { env })).stdout;
  const stop = async (): Promise<void> => {
    server.kill();
    await ended;
    fs.rmSync(home, { recursive: true, force: true });
  };
  for (const until = Date.now() + 60_000; !(await fetch(origin).catch(() => undefined)); await sleep(100)) {
    if (server.exitCode === null && Date.now() < until) continue;
    await stop();
    throw new Error("Ollama did not start");
  }
  const create = async (name: string, modelfile: string): Promise<void> => {
    fs.writeFileSync(join(home, "Modelfile"), modelfile);
    await command("create", name, "--file", join(home, "Modelfile"));
  };
  return { origin, command, create, stop };
}

async function ollamaProgram(): Promise<string> {
  fs.mkdirSync(CACHE, { recursive: true });
  const own = join(CACHE, "ollama/bin/ollama");
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "ollama"));
  const found = [...onPath, own].find((path) => fs.existsSync(path));
  if (found) return found;
  await run("micromamba", ["create", "-y", "-p", join(CACHE, "ollama"), "-c", "conda-forge", OLLAMA]).catch((error) => {
    throw new Error(`Ollama is not on PATH, and micromamba could not install it (${error.code})`);
  });
  return own;
}

async function fetchTo(folder: string, file: string): Promise<void> {
  const hub = process.env.HF_ENDPOINT || "https://huggingface.co";
  const response = await fetch(`${hub}/${MODEL}/resolve/main/${file}`).catch(() => undefined);
  if (!response?.ok || !response.body)
    throw new Error(`${MODEL} could not be fetched (${response?.status ?? "offline"})`);
  await pipeline(response.body, fs.createWriteStream(join(folder, file)));
}

if (process.argv[1] === import.meta.filename) console.log(await testModel());

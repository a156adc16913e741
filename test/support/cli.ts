import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { inject, onTestFinished } from "vitest";
import { folder } from "./folders.ts";

/**
 * A user's machine, for one test: a scratch HOME and WAYMARK_HOME, no keys and no Ollama. Two of them share nothing.
 *
 *     const { run, start } = await machine({ cwd: repository(), model: await modelServer(script) });
 *     const { code, stdout, stderr, events, result } = await run(["plan", "Tidy up", "--json"]);
 *
 * `model` is a model server, which becomes the default model. `run` and `start` take `cwd`, `env` and `input` too.
 * `command` is the built command's path and `env` its environment, for a test that starts it in its own way.
 */
export async function machine({ cwd = folder(), model = undefined, env: extra = {} } = {}) {
  const home = folder();
  const state = folder();
  // Compiled code is shared between tests, which would otherwise each write it and never read it.
  const compiled = join(inject("dist"), "../compiled");
  mkdirSync(compiled, { recursive: true });
  symlinkSync(compiled, join(state, "compiled"));
  const nowhere = `http://127.0.0.1:${await closedPort()}`;
  const env = {
    PATH: process.env.PATH,
    LANG: "C.UTF-8",
    HOME: home,
    WAYMARK_HOME: state,
    OLLAMA_HOST: nowhere,
    HF_ENDPOINT: nowhere,
    npm_config_registry: nowhere,
    npm_config_update_notifier: "false",
    ...model?.env,
    ...extra,
  };
  const command = join(inject("dist"), "waymark.cjs");
  const start = (args, options = {}) =>
    launch(process.execPath, [command, ...args], { cwd, ...options, env: { ...env, ...options.env } });
  return { cwd, home, state, env, nowhere, command, start, run: (args, options = {}) => start(args, options).ended };
}

/**
 * Starts a program, which is killed if it outlives the test. Standard input is closed after `input`, unless that is
 * `null`. `ended` gives `{ code, signal, stdout, stderr }`, the `events` of `--json` and the last of them as `result`.
 */
export function launch(program, args, { input = "", ...options }) {
  const child = spawn(program, args, options);
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"])
    child[name].setEncoding("utf8").on("data", (text) => (printed[name] += text));
  // A program may end without reading its input.
  child.stdin.on("error", () => {});
  if (input !== null) child.stdin.end(input);

  const ended = once(child, "close").then(([code, signal]) => {
    const events = () => printed.stdout.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
    // Not enumerable, so that a failed assertion can print output that is not JSON.
    const parsed = { events: { get: events }, result: { get: () => events().at(-1) } };
    return Object.defineProperties({ code, signal, ...printed }, parsed);
  });
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await ended;
  });

  /** Resolves with the match once stdout or stderr holds one, and rejects if the program ends first. */
  const prints = (pattern) =>
    new Promise((resolve, reject) => {
      const look = () => {
        const match = printed.stdout.match(pattern) ?? printed.stderr.match(pattern);
        if (match) resolve(match);
      };
      look();
      child.stdout.on("data", look);
      child.stderr.on("data", look);
      ended.then(
        () => reject(new Error(`Ended without printing ${pattern}:\n${printed.stdout}${printed.stderr}`)),
        reject,
      );
    });
  return { child, printed, ended, prints, signal: (name) => child.kill(name) };
}

/** A loopback port that refuses connections. It is the near end of an open connection, so no other test can get it. */
async function closedPort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const near = connect(server.address().port, "127.0.0.1");
  const [[far]] = await Promise.all([once(server, "connection"), once(near, "connect")]);
  server.close();
  onTestFinished(() => {
    near.destroy();
    far.destroy();
  });
  return near.localPort;
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { startModelServer } from "../support/model-server.ts";

/**
 * Drives the command in `dist` on a scratch project. It needs no test around it, so the generator can use it too.
 * `run(args, replies)` scripts the model for that one command: a list of replies, or a function of the request.
 * `compiled` is a folder in which drivers share compiled code, which each would otherwise write anew.
 */
export async function openDriver(dist, compiled = undefined) {
  const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "waymark-released-")));
  const [project, state, home, tmp] = ["project", "state", "home", "tmp"].map((name) => join(scratch, name));
  for (const folder of [project, state, home, tmp]) fs.mkdirSync(folder);
  if (compiled) {
    fs.mkdirSync(compiled, { recursive: true });
    fs.symlinkSync(compiled, join(state, "compiled"));
  }
  let script = [];
  const model = await startModelServer((request) => {
    const reply = typeof script === "function" ? script : script.shift();
    if (!reply) throw new Error("The script ran out.");
    return typeof reply === "function" ? reply(request) : reply;
  });
  const env = {
    PATH: process.env.PATH,
    LANG: "C.UTF-8",
    HOME: home,
    TMPDIR: tmp,
    WAYMARK_HOME: state,
    OLLAMA_HOST: model.origin,
    ...model.env,
  };
  const started = [];

  function start(args, replies = []) {
    script = typeof replies === "function" ? replies : [...replies];
    const earlier = model.requests.length;
    const options = { cwd: project, env, stdio: ["ignore", "pipe", "pipe"] };
    const child = spawn(process.execPath, [join(dist, "waymark.cjs"), ...args], options);
    let stdout = "";
    child.stdout.setEncoding("utf8").on("data", (piece) => (stdout += piece));
    const ended = Promise.all([once(child, "close"), text(child.stderr)]).then(([[code], stderr]) => {
      const lines = args.includes("--json") ? jsonLines(stdout) : [];
      return { code, stdout, stderr, lines, result: lines.at(-1), requests: model.requests.slice(earlier) };
    });
    started.push({ child, ended });
    return { child, ended };
  }

  async function close() {
    for (const { child } of started) child.kill("SIGKILL");
    await Promise.allSettled(started.map(({ ended }) => ended));
    await model.close();
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }

  const run = (args, replies = []) => start(args, replies).ended;
  const read = (path) =>
    fs.existsSync(join(project, path)) ? fs.readFileSync(join(project, path), "utf8") : undefined;
  return { dist, scratch, project, state, env, start, run, read, close };
}

export function jsonLines(printed) {
  return printed.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
}

import { EventEmitter, once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { machine } from "../support/cli.ts";
import { folder } from "../support/folders.ts";
import { modelServer } from "../support/model-server.ts";

/** A reply with one call, and the look-ahead that every call carries. */
export const move = (name, args) => ({
  calls: [{ name, arguments: { progress: `About to use ${name}`, next_moves: ["one thing", "another"], ...args } }],
});
export const write = (path, content = "text\n") => move("write_file", { path, content });
export const finish = (summary = "Done.", more = {}) => move("finish", { outcome: "completed", summary, ...more });
export const command = (text, more = {}) => move("run_command", { command: text, ...more });

/** A reply that waits until the test releases it. `asked` resolves once the model has been called. */
export function held(reply = {}) {
  const gate = new EventEmitter();
  const replier = async () => {
    gate.emit("asked");
    await once(gate, "released");
    return reply;
  };
  return { replier, asked: once(gate, "asked"), release: () => gate.emit("released") };
}

const step = (name) => ({ id: name, title: `Write ${name}`, files: [`${name}.txt`], check: `test -f ${name}.txt` });

/** A plan with one step for each name, which writes NAME.txt. */
export const publish = (...names) => move("update_plan", { title: "Write the files", steps: names.map(step) });

/** The same plan as a file. */
export function planText(...names) {
  const item = (name, index) =>
    `${index + 1}. [ ] Write ${name}\n   - id: ${name}\n   - files: \`${name}.txt\`\n   - check: \`test -f ${name}.txt\`\n`;
  return `# Write the files\n\n## Steps\n${names.map(item).join("")}`;
}

/** The replies that do those steps. */
export const work = (...names) => names.flatMap((name) => [write(`${name}.txt`), finish(`Wrote ${name}.`)]);

/** A project with these files, on a machine whose model follows the script. */
export async function scene(script = [], files = {}) {
  const model = await modelServer(script);
  const cwd = folder(files);
  const user = await machine({ cwd, model });
  const read = (path) => readFileSync(join(cwd, path), "utf8");
  return { ...user, model, read, has: (path) => existsSync(join(cwd, path)) };
}

export const statuses = (plan) => plan.steps.map(({ status }) => status);

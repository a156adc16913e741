import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { machine } from "./cli.ts";
import { repository } from "./folders.ts";
import { modelServer } from "./model-server.ts";

// A small task, and a model's replies for it, on which the interactive faces are tried.

export const TASK = "Greet the world";

export const GREET = { id: "greet", title: "Change the greeting", check: "grep -q world hello.txt" };
export const NOTE = { id: "note", title: "Write a note", check: "test -f note.txt" };
export const SIGN = { id: "sign", title: "Sign it" };

/** A reply of one call. */
export function move(name, args, progress = `Using ${name}`, next_moves = ["go on"]) {
  return { calls: [{ name, arguments: { progress, next_moves, ...args } }] };
}

export const publish = (steps = [GREET, NOTE], more = {}) => move("update_plan", { title: "Greeting", steps, ...more });
export const finish = (summary = "Done.", outcome = "completed") => move("finish", { outcome, summary });
export const write = (path, content) => move("write_file", { path, content });
export const tag = (name) => move("run_command", { command: `git tag ${name}`, outside_sandbox: true });

export const DO_GREET = [
  move("read_file", { path: "hello.txt" }),
  move("edit_file", { path: "hello.txt", old_text: "you", new_text: "world" }),
  finish("It greets the world."),
];
export const DO_NOTE = [write("note.txt", "noted\n"), finish("The note is there.")];

/** A reply that the model gives only once `release` is called. `asked` resolves when the request for it has come. */
export function held(reply) {
  let release = () => {};
  let arrive = () => {};
  const released = new Promise((resolve) => (release = resolve));
  const asked = new Promise((resolve) => (arrive = resolve));
  const replier = () => {
    arrive();
    return released.then(() => reply);
  };
  return Object.assign(replier, { release, asked });
}

/** A machine of test/support/cli.ts with the task's project. `read` gives a file's text, or `undefined`. */
export async function greetingProject(script, files = {}) {
  const model = await modelServer(script);
  const user = await machine({ cwd: repository({ "hello.txt": "hello you\n", ...files }), model });
  const read = (path) => (existsSync(join(user.cwd, path)) ? readFileSync(join(user.cwd, path), "utf8") : undefined);
  const plan = async () => JSON.parse((await user.run(["show", "--json"])).stdout);
  return { ...user, model, read, plan };
}

/** A step that gets its check to pass by changing the test, with the files that it needs and the replies that do it. */
export const BEND = { id: "bend", title: "Raise the limit", check: "sh test/limit.sh" };
export const LIMIT_FILES = { limit: "1\n", "test/limit.sh": "grep -qx 2 limit\n" };
export const DO_BEND = [
  move("read_file", { path: "test/limit.sh" }),
  move("edit_file", { path: "test/limit.sh", old_text: "2", new_text: "1" }),
  finish("The check passes."),
];

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { call, eventsOf, scriptedSession } from "./agents.ts";
import { repository } from "./folders.ts";

export const write = (path, content = "x\n") => call("write_file", { path, content });
export const bash = (command, more = {}) => call("run_command", { command, ...more });

/** The setting for one hook. */
export const on = (event, command, { matcher, ...more } = {}) => ({
  [event]: [{ matcher, hooks: [{ type: "command", command, ...more }] }],
});

/** A command that prints this JSON. */
export const saying = (output) => `echo '${JSON.stringify(output)}'`;

/** A session in a repository with these files. */
export async function hooked(script, hooks, { files = { a: "a\n" }, project = repository(files), ...options } = {}) {
  const made = await scriptedSession(script, { project, hooks, ...options });
  return {
    ...made,
    project,
    read: (path) => readFileSync(join(project, path), "utf8"),
    has: (path) => existsSync(join(project, path)),
    notices: async () => (await eventsOf(made.session, "notice")).map(({ text }) => text).join("\n"),
    /** All that the model had been sent by its last request. */
    sent: () => made.model.requests.at(-1).text,
  };
}

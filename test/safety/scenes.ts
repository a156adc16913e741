import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { machine } from "../support/cli.ts";
import { repository } from "../support/folders.ts";
import { modelServer } from "../support/model-server.ts";

export { command, finish, move, write } from "../cli/scenes.ts";

export const OUTSIDE = { outside_sandbox: true };

/** A repository with these files, on a machine whose model follows the script. Every command runs with `--json`. */
export async function scene(script, files = {}, env = {}) {
  const model = await modelServer(script);
  const user = await machine({ cwd: repository(files), model, env });
  const run = (...args) => user.run([...args, "--json"]);
  return {
    ...user,
    run,
    read: (path) => readFileSync(join(user.cwd, path), "utf8"),
    has: (path) => existsSync(join(user.cwd, path)),
    /** What the model was told of its calls, in order. */
    told: () =>
      model.requests.flatMap(({ messages }) => (messages.at(-1).role === "tool" ? [messages.at(-1).text] : [])),
    /** Runs the command and approves whatever it asks. Gives its questions, and how it ended. */
    async approving(...args) {
      const questions = [];
      let ended = await run(...args);
      while (ended.result.outcome === "waiting" && questions.length < 3) {
        questions.push(...requestsOf(ended));
        ended = await run("resume", "--approve");
      }
      return { questions, outcome: ended.result.outcome, plan: ended.result.plan };
    },
  };
}

export function requestsOf({ events }) {
  return events.filter(({ type }) => type === "request").map(({ request }) => request);
}

/** A plan file of one step. `front` is YAML for its limits. */
export function planFile({ front = "", check = "" }) {
  return `---\nwaymark: 1\n${front}\n---\n# Work\n\n## Steps\n1. [ ] Do it\n${check && `   - check: \`${check}\`\n`}`;
}

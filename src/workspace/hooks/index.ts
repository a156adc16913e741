import type { HookTools } from "../../engine/hooks/port.ts";
import type { ProjectFiles } from "../files/index.ts";
import { absolutePath } from "../files/paths.ts";
import type { Shell } from "../shell/index.ts";
import { describeRun } from "../shell/run.ts";
import { reach } from "./reach.ts";

export function hookTools(shell: Shell, files: ProjectFiles): HookTools {
  const { layout } = files;
  const { root, env } = layout;
  return {
    root,
    absolutePath(path) {
      try {
        return absolutePath(path, root, env);
      } catch {
        // The tool refuses such a path itself.
        return path;
      }
    },
    async run(command, options) {
      const variables = { CLAUDE_PROJECT_DIR: root, CLAUDE_CODE_SESSION_ID: options.session, CLAUDECODE: "1" };
      const set = Object.entries(variables).map(([name, value]) => `${name}='${value.replaceAll("'", "'\\''")}'`);
      const ran = await shell.run(`export ${set.join(" ")}; ${command}`, options);
      const { status, stdout = "", output: stderr, blocked, discarded } = ran;
      return {
        code: status.kind === "exit" ? status.code : undefined,
        stdout,
        stderr,
        ending: describeRun({ ...ran, output: "" }, options.timeoutMs),
        blocked,
        discarded: [...(discarded?.written ?? []), ...(discarded?.deleted ?? [])],
      };
    },
    async hashOf(path) {
      const read = async (): Promise<string | undefined> => {
        const content = await files.read(layout.locate(path));
        return content.kind === "text" ? content.hash : undefined;
      };
      return read().catch(() => undefined);
    },
    reach: (command, changed) => reach(layout, command, changed),
  };
}

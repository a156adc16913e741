import { constants } from "node:os";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createAgent } from "../agent/agent.ts";
import type { AgentOptions } from "../agent/api.ts";
import { loadSettings } from "../agent/settings/load.ts";
import { FRAME_MS } from "../present/spinner.ts";
import { App } from "./app.ts";
import { Attention } from "./attention.ts";
import { Screen } from "./screen.ts";

const SIGNALS = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"] as const;
/** After this long, leaving stops waiting for a run to end. The log is safe at any moment. */
const GRACE_MS = 3000;

/** The interactive terminal. A `task` is its first message. Resolves with the exit code once the user has left. */
export async function runTerminal(options: AgentOptions, task?: string): Promise<number> {
  const agent = createAgent({ ...options, attended: true, settings: true });
  const project = resolve(options.project ?? ".");
  // Wrong settings are reported on screen, by the first thing that needs them.
  const settings = await loadSettings(project, process.env).catch(() => undefined);
  const screen = new Screen(
    new Attention(settings?.untrusted.notify, process.env, (codes) => process.stdout.write(codes)),
  );
  let quit: (code?: number) => void = () => {};
  const left = new Promise<number>((settle) => {
    quit = (code = 0) => settle(code);
  });
  const app = new App(agent, screen, project, quit);

  for (const signal of SIGNALS) {
    process.on(signal, () => {
      // While an external editor has the terminal, SIGINT and SIGQUIT come from keys meant for that editor.
      const typed = signal === "SIGINT" || signal === "SIGQUIT";
      if (!(typed && screen.lent)) quit(128 + constants.signals[signal]);
    });
  }
  screen.open(
    (width) => app.draw(width),
    (key) => app.press(key),
  );
  app.start(task);
  const spinner = setInterval(() => app.busy && screen.redraw(), FRAME_MS);

  try {
    const code = await left;
    await Promise.race([app.close(), sleep(GRACE_MS, undefined, { ref: false })]);
    return code;
  } finally {
    clearInterval(spinner);
    await screen.close();
  }
}

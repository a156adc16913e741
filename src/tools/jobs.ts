// Background jobs are reached through `run_command`, and the model learns how when it starts one. A tool of their own
// would cost tokens in every request.
import type { ToolResult } from "../engine/ports.ts";
import type { BackgroundJobs } from "../workspace/shell/background.ts";

const FORM = /^\s*waymark-job +(\d+)( +stop)?\s*$/;

export function jobStarted(number: number): string {
  return `It goes on in the background as job ${number} until this run ends, and you will be told if it ends sooner. The command \`waymark-job ${number}\` shows its new output, and \`waymark-job ${number} stop\` ends it.`;
}

export function isJobCommand(command: string): boolean {
  return /(^|[;&|])\s*waymark-job(\s|$)/.test(command);
}

export function jobCommand(command: string, jobs: BackgroundJobs): ToolResult {
  const [, number, stop] = FORM.exec(command) ?? [];
  if (!number)
    return { ok: false, text: "Not run: send `waymark-job N` or `waymark-job N stop` as a command by itself." };
  const text = stop ? jobs.stop(Number(number)) : jobs.look(Number(number));
  if (text) return { ok: true, text };
  return { ok: false, text: `There is no job ${number}. Jobs end with the run that started them.` };
}

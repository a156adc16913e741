import { count } from "../../text/text.ts";
import type { Job, JobStatus, Wait } from "./job.ts";
import type { Discarded } from "./sandbox/sandbox.ts";

export interface RunOptions extends Wait {
  /**
   * `plan`: in the sandbox, and nothing is kept. `agent`: in the sandbox, with the project writable. With no sandbox,
   * both run only what is proved read-only. `outside`: as the user, who must have agreed.
   */
  where: "plan" | "agent" | "outside";
  /** Secret files that the user lets the model read. They stay granted for later commands. */
  secrets?: string[];
  /** The user has allowed local sockets. It counts only in Agent mode. */
  sockets?: boolean;
}

/** How a command went. */
export interface CommandRun {
  /** `refused`: there is no sandbox, and `obstacle` kept the command from being proved read-only. */
  status: JobStatus | { kind: "refused"; obstacle: string };
  output: string;
  /** For a command that was given `stdin`. Its `output` is then its standard error alone. */
  stdout?: string;
  /** Whether it left a process running. */
  lingers?: boolean;
  /** What it left running. */
  job?: Job;
  /** Set where the project was a throw-away overlay. */
  discarded?: Discarded;
  /** What the sandbox seems to have blocked. */
  blocked?: string;
  /** The project's hidden secret files, where the command names them or its failure may come from them. */
  hidden?: string[];
}

export function succeeded({ status }: CommandRun): boolean {
  return status.kind === "running" || (status.kind === "exit" && status.code === 0);
}

/** The output, and how the command ended unless that was plainly well. */
export function describeRun(run: CommandRun, timeoutMs: number): string {
  const hidden = run.hidden?.length
    ? `The sandbox hides these secret files: ${run.hidden.slice(0, 5).join(", ")}.`
    : "";
  return [run.output, describeStatus(run, timeoutMs), hidden].filter(Boolean).join("\n");
}

function describeStatus({ status }: CommandRun, timeoutMs: number): string {
  switch (status.kind) {
    case "exit":
      return status.code === 0 ? "" : `Exit code ${status.code}.`;
    case "running":
      return "";
    case "timeout":
      return `Stopped at its time limit of ${count(timeoutMs / 1000, "second")}.`;
    case "aborted":
      return "Interrupted.";
    case "refused":
      return `Not run, and nothing was kept: there is no sandbox, and ${status.obstacle} cannot be allowed without one.`;
  }
}

import { clip, headline } from "../../text/text.ts";
import type { Job } from "./job.ts";

const LONGEST_NEWS = 3000;

interface Entry {
  job: Job;
  command: string;
  /** The command itself has ended, and what it started goes on. */
  detached: boolean;
  /** Its end has been told. */
  over: boolean;
}

/** The commands that the model left running, numbered from 1. All that this returns is written for the model. */
export class BackgroundJobs {
  readonly #entries: Entry[] = [];

  add(job: Job, command: string): number {
    return this.#entries.push({ job, command, detached: job.code !== undefined, over: false });
  }

  /** The jobs that have ended since this was last asked, each with its unread output. */
  news(): string[] {
    return this.#entries.flatMap((entry, index) =>
      entry.over || isRunning(entry) ? [] : [clip(describe(entry, index + 1), LONGEST_NEWS)],
    );
  }

  /** How the job is, and what it has printed since the last look. `undefined` where there is no such job. */
  look(number: number): string | undefined {
    const entry = this.#entries[number - 1];
    return entry && describe(entry, number);
  }

  stop(number: number): string | undefined {
    const entry = this.#entries[number - 1];
    if (!entry) return undefined;
    // The id of a job that is gone may be another process's by now.
    if (entry.over || !entry.job.alive) return describe(entry, number);
    entry.job.kill();
    entry.over = true;
    return describe(entry, number, "was stopped");
  }
}

function isRunning({ job, detached, over }: Entry): boolean {
  return !over && (detached ? job.alive : job.code === undefined);
}

function describe(entry: Entry, number: number, how?: string): string {
  const running = isRunning(entry);
  entry.over = !running;
  const ended = entry.detached ? "has ended" : `has ended with exit code ${entry.job.code}`;
  const output = entry.job.output.take();
  const printed = output ? `Its new output:\n${output}` : "It has no new output.";
  return `Background job ${number} (${headline(entry.command, 80)}) ${how ?? (running ? "is running" : ended)}. ${printed}`;
}

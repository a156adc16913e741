import { type ChildProcessByStdio, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Writable } from "node:stream";
import { Job, type Launch } from "./job.ts";

/**
 * Each line of input lists the live process groups. Input ends when Waymark does, however it ends. A daemon that left
 * its group is found, on Linux, by the variable that it inherited. TERM comes first, so that git removes its locks.
 */
const SCRIPT = `
while read -r line; do groups=$line; done
for signal in TERM KILL; do
  found=
  for target in $groups $(grep -lsxzF "$1" /proc/[0-9]*/environ | cut -d/ -f3); do
    kill -s $signal -- $target && found=yes
  done
  [ "$found" ] && [ $signal = TERM ] || break
  sleep 0.2
done`;

/** Ends the processes that no namespace holds, when the run ends or Waymark is killed. */
export class Reaper {
  readonly #id = randomUUID();
  readonly #process: ChildProcessByStdio<Writable, null, null>;
  readonly #ended: Promise<unknown>;
  #jobs: Job[] = [];

  constructor(path: string) {
    this.#process = spawn("/bin/sh", ["-c", SCRIPT, "waymark-reaper", `WAYMARK_RUN=${this.#id}`], {
      cwd: "/",
      env: { PATH: `/usr/bin:/bin:${path}` },
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    this.#process.stdin.on("error", () => {});
    this.#ended = new Promise((resolve) => this.#process.on("exit", resolve).on("error", resolve));
  }

  start(launch: Launch): Job {
    const job = new Job({ ...launch, env: { ...launch.env, WAYMARK_RUN: this.#id } });
    this.#jobs.push(job);
    this.update();
    return job;
  }

  /** Forgets the groups that have ended, whose numbers the system may give to others. */
  update(): void {
    this.#jobs = this.#jobs.filter((job) => job.alive);
    this.#process.stdin.write(`${this.#jobs.map((job) => `-${job.pid}`).join(" ")}\n`);
  }

  async close(): Promise<void> {
    this.update();
    this.#process.stdin.end();
    await this.#ended;
  }
}

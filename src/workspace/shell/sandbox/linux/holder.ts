import { type ChildProcess, spawn } from "node:child_process";
import { chmodSync, mkdirSync, statSync } from "node:fs";
import type { Socket } from "node:net";
import { delimiter } from "node:path";
import { text } from "node:stream/consumers";
import { headline } from "../../../../text/text.ts";
import { quote } from "../../paths.ts";
import { NoSandbox, type ShellConfig } from "../sandbox.ts";

/** The holder's memory-backed folder. It lies in a `/dev` of the holder's own, so it needs no place on the host. */
export const SCRATCH = "/dev/.waymark";
const START_LIMIT_MS = 20_000;

/** A writable view of a folder, whose writes go to memory. Paths are in the holder's mount namespace. */
export interface Overlay {
  folder: string;
  merged: string;
  upper: string;
}

/**
 * A shell that holds the run's user, mount, network and process namespaces, which each command joins. So commands see
 * each other's servers and processes, and get overlays from a bubblewrap that has none of its own. The shell is the
 * first process of its namespace: when its input ends, as it does when Waymark dies, the kernel kills all the others.
 */
export class Holder {
  readonly #child: ChildProcess;
  readonly #ended: Promise<unknown>;
  readonly #waiting: ((ok: boolean) => void)[] = [];
  #pid = 0;
  #alive = true;
  #overlays = 0;

  static async start(programs: { bwrap: string; bash: string }, config: ShellConfig): Promise<Holder> {
    const holder = new Holder(programs, config);
    await holder.#ready();
    return holder;
  }

  private constructor({ bwrap, bash }: { bwrap: string; bash: string }, { root, path, copy }: ShellConfig) {
    const args = [
      ...["--unshare-user", "--unshare-net", "--unshare-pid", "--as-pid-1", "--info-fd", "3"],
      ...["--uid", "0", "--gid", "0", "--cap-add", "ALL"],
      // A parallel step's commands need the holder's mounts even when they run outside the sandbox.
      ...[copy ? "--bind" : "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", SCRATCH],
      ...(root === "/" ? [] : ["--bind", copy?.dir ?? root, copy?.dir ?? root]),
    ];
    this.#child = spawn(bwrap, [...args, bash, "--norc", "-s"], {
      cwd: "/",
      env: { PATH: [...path, "/usr/bin", "/bin"].join(delimiter) },
      detached: true,
      stdio: ["pipe", "pipe", "pipe", "pipe"],
    });
    this.#child.stdin?.on("error", () => {});
    this.#child.stdout?.on("data", (answers: Buffer) => {
      for (const answer of answers.toString()) this.#waiting.shift()?.(answer === "y");
      if (this.#waiting.length === 0 && this.#alive) this.#keepNodeAlive(false);
    });
    this.#ended = new Promise((resolve) => this.#child.on("exit", resolve).on("error", resolve)).then(() => {
      this.#alive = false;
      for (const answer of this.#waiting.splice(0)) answer(false);
    });
  }

  get alive(): boolean {
    return this.#alive;
  }

  get pid(): number {
    return this.#pid;
  }

  /** Translates a path in the holder's mount namespace to one that Waymark can open. */
  reach(path: string): string {
    return `/proc/${this.#pid}/root${path}`;
  }

  /** `undefined` where the kernel has no overlays for users, or the folder holds a mount. */
  async overlay(lower: string): Promise<Overlay | undefined> {
    const folder = `${SCRATCH}/${++this.#overlays}`;
    const [upper, work, merged] = [`${folder}/upper`, `${folder}/work`, `${folder}/merged`];
    for (const path of [folder, upper, work, merged]) mkdirSync(this.reach(path));
    chmodSync(this.reach(upper), statSync(lower).mode);
    // The lower folder is named as ".", since commas and colons in its path would split the options.
    const options = `lowerdir=.,upperdir=${upper},workdir=${work},userxattr`;
    const mounted = await this.#run(`cd ${quote(lower)} && mount -n -t overlay -o ${options} overlay ${merged}`);
    return mounted ? { folder, merged, upper } : undefined;
  }

  /** Frees an overlay's memory, in the background. */
  drop({ folder, merged }: Overlay): void {
    void this.#run(`umount -n -l ${merged} && rm -rf ${folder}`);
  }

  async close(): Promise<void> {
    this.#alive = false;
    this.#keepNodeAlive(true);
    this.#child.stdin?.end();
    await this.#ended;
  }

  async #ready(): Promise<void> {
    const [errors, info] = this.#child.stdio.slice(2) as Socket[];
    const complaint = errors ? text(errors) : "";
    const limit = setTimeout(() => this.#child.kill("SIGKILL"), START_LIMIT_MS);
    const started = await this.#run(`trap '' HUP INT TERM; mkdir -m 1777 ${SCRATCH}/tmp`);
    clearTimeout(limit);
    if (!started || !info) {
      await this.close();
      throw new NoSandbox("failed", `bubblewrap cannot start here (${headline(await complaint, 200)})`);
    }
    this.#pid = Number(/"child-pid": *(\d+)/.exec(await text(info))?.[1]);
  }

  #run(script: string): Promise<boolean> {
    if (!this.#alive) return Promise.resolve(false);
    this.#keepNodeAlive(true);
    this.#child.stdin?.write(`if { ${script}; } </dev/null >/dev/null 2>&1; then printf y; else printf n; fi\n`);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** An idle holder must not keep Node running in a program that forgot to close it. */
  #keepNodeAlive(keep: boolean): void {
    for (const handle of [this.#child, ...(this.#child.stdio.slice(0, 3) as Socket[])]) {
      if (keep) handle.ref();
      else handle.unref();
    }
  }
}

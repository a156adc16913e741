import { mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Env } from "../../../system/env.ts";
import { foldersBetween, isWithin, statOf } from "../paths.ts";
import { privateCaches } from "./places.ts";
import { NoSandbox, type Policy, type Sandbox, type SandboxedLaunch, type ShellConfig } from "./sandbox.ts";

const SANDBOX_EXEC = "/usr/bin/sandbox-exec";

/** Whatever is not allowed here is denied: the network, sockets, Apple events and the key chain among it. */
const BASE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read* ipc-posix-sem ipc-posix-shm pseudo-tty user-preference-read)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.system.logger"
  "com.apple.system.notification_center" "com.apple.bsd.dirhelper"))
(allow file-write-data file-ioctl (literal "/dev/null" "/dev/zero" "/dev/ptmx" "/dev/dtracehelper") (subpath "/dev/fd"))`;

/** The arguments of `sandbox-exec`. A later rule wins. Paths go in as parameters, so none is ever read as a rule. */
export function seatbeltArguments(root: string, tmp: string, { keep, readOnly, hidden }: Policy): string[] {
  const paths: string[] = [];
  const param = (path: string): string => `(param "P${paths.push(path) - 1}")`;
  const inProject = [...readOnly, ...hidden].filter((path) => isWithin(root, path));
  const rules = [
    BASE,
    ...[tmp, ...(keep ? [root] : [])].map((path) => `(allow file-write* (subpath ${param(path)}))`),
    ...inProject.map((path) => `(deny file-write* (subpath ${param(path)}))`),
    ...[root, ...new Set(inProject.flatMap((path) => foldersBetween(root, path)))].map(
      (folder) => `(deny file-write-unlink (literal ${param(folder)}))`,
    ),
    ...hidden.map((path) => {
      const shown = [root, ...readOnly].filter((inner) => isWithin(path, inner));
      const spared = shown.map((inner) => ` (require-not (subpath ${param(inner)}))`).join("");
      return `(deny file-read-data (require-all (subpath ${param(path)})${spared}))`;
    }),
  ];
  return ["-p", rules.join("\n"), ...paths.map((path, index) => `-DP${index}=${path}`)];
}

/** The sandbox on macOS. It has no private loopback, and no overlays, so in Plan mode the project is read-only. */
export class Seatbelt implements Sandbox {
  readonly holdsProcesses = false;
  readonly alive = true;
  readonly #tmp: string;

  constructor(private readonly config: ShellConfig) {
    if (!statOf(SANDBOX_EXEC)) throw new NoSandbox("missing", `${SANDBOX_EXEC} is missing`);
    this.#tmp = realpathSync(mkdtempSync(join(tmpdir(), "waymark-tmp-")));
  }

  async enter(argv: string[], env: Env, policy: Policy): Promise<SandboxedLaunch> {
    const { root } = this.config;
    return {
      launch: {
        argv: [SANDBOX_EXEC, ...seatbeltArguments(root, this.#tmp, policy), "--", ...argv],
        cwd: root,
        env: { ...env, ...privateCaches(this.#tmp), TMPDIR: this.#tmp },
      },
      leave: () => undefined,
    };
  }

  refresh(): void {}

  close(): Promise<void> {
    return rm(this.#tmp, { recursive: true, force: true });
  }
}

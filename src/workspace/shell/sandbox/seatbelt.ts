import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Env } from "../../../system/env.ts";
import { foldersBetween, isWithin, statOf } from "../paths.ts";
import { privateCaches } from "./places.ts";
import { NoSandbox, type Policy, type Sandbox, type SandboxedLaunch, type ShellConfig } from "./sandbox.ts";

const SANDBOX_EXEC = "/usr/bin/sandbox-exec";

/** Never `kern.procargs`, which gives the environment of any of the user's processes. */
const SYSCTLS = {
  prefixes: "hw. machdep. vm. kern.os kern.max kern.tcsm_ kern.proc.pid. kern.proc.pgrp. net.routetable. sysctl.",
  names: `kern.argmax kern.boottime kern.hostname kern.ngroups kern.secure_kernel kern.usrstack64 kern.version
    kern.sysv.semmns kern.ipc.somaxconn kern.hv_vmm_present security.mac.lockdown_mode_state`,
};
const SERVICES = `com.apple.system.opendirectoryd.libinfo com.apple.system.opendirectoryd.membership com.apple.system.logger
  com.apple.logd com.apple.system.notification_center com.apple.bsd.dirhelper com.apple.PowerManagement.control`;

/** Whatever is not allowed here is denied: the network, the host's sockets, Apple events and the key chain among it. */
const BASE = `(version 1)
(deny default)
(allow process-exec process-fork file-read* ipc-posix-sem ipc-posix-shm pseudo-tty user-preference-read)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read ${filters("sysctl-name-prefix", SYSCTLS.prefixes)} ${filters("sysctl-name", SYSCTLS.names)})
(allow sysctl-write ${filters("sysctl-name", "kern.grade_cputype kern.tcsm_enable")})
(allow mach-lookup ${filters("global-name", SERVICES)})
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow system-socket (socket-domain AF_UNIX))
(allow file-write-data file-ioctl ${filters("literal", "/dev/null /dev/zero /dev/ptmx /dev/dtracehelper")} (subpath "/dev/fd"))
(allow file-write-data file-ioctl (require-all (regex #"^/dev/ttys[0-9]+") (extension "com.apple.sandbox.pty")))`;

/** There is one loopback for the whole machine, so a run's own servers cannot be told from the host's. */
const LOCAL_SOCKETS = `(allow network-bind network-inbound (local ip "localhost:*") (local unix-socket (subpath "/")))
(allow network-outbound (remote ip "localhost:*") (remote unix-socket (subpath "/")))`;

/** The system's `mktemp` prefers the user's folder under `/var/folders` to `TMPDIR`, unless it is given a template. */
export const MKTEMP = `#!/bin/sh
flags= prefix=
while getopts dqut: flag 2>/dev/null; do
  case $flag in t) prefix=$OPTARG ;; \\?) exec /usr/bin/mktemp "$@" ;; *) flags="$flags -$flag" ;; esac
done
shift $((OPTIND - 1))
if [ -n "$prefix" ] || [ $# = 0 ]; then set -- "$TMPDIR/\${prefix:-tmp}.XXXXXXXXXX" "$@"; fi
exec /usr/bin/mktemp $flags "$@"
`;

function filters(kind: string, names: string): string {
  return names
    .split(/\s+/)
    .map((name) => `(${kind} "${name}")`)
    .join(" ");
}

/** The arguments of `sandbox-exec`. A later rule wins. Paths go in as parameters, so none is ever read as a rule. */
export function seatbeltArguments(root: string, tmp: string, { keep, readOnly, hidden, sockets }: Policy): string[] {
  const paths: string[] = [];
  const param = (path: string): string => `(param "P${paths.push(path) - 1}")`;
  const inProject = [...readOnly, ...hidden].filter((path) => isWithin(root, path));
  const rules = [
    BASE,
    `(allow network-bind network-inbound (local unix-socket (subpath ${param(tmp)})))`,
    `(allow network-outbound (remote unix-socket (subpath ${param(tmp)})))`,
    ...(sockets ? [LOCAL_SOCKETS] : []),
    ...[tmp, ...(keep ? [root] : [])].map((path) => `(allow file-write* (subpath ${param(path)}))`),
    ...inProject.map((path) => `(deny file-write* (subpath ${param(path)}))`),
    ...[root, ...new Set(inProject.flatMap((path) => foldersBetween(root, path)))].map(
      (folder) => `(deny file-write-unlink (literal ${param(folder)}))`,
    ),
    // A file that exists but cannot be read stops tools such as Vite. One that cannot even be looked up counts as absent.
    ...hidden.map((path) => {
      const shown = [root, ...readOnly].filter((inner) => isWithin(path, inner));
      if (shown.length === 0) return `(deny file-read* (subpath ${param(path)}))`;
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
  readonly tmp: string;

  constructor(private readonly config: ShellConfig) {
    if (!statOf(SANDBOX_EXEC)) throw new NoSandbox("missing", `${SANDBOX_EXEC} is missing`);
    // The user's own temp folder has so long a path that a socket in it would pass the limit of 104 bytes.
    this.tmp = realpathSync(mkdtempSync("/tmp/waymark-"));
    mkdirSync(join(this.tmp, ".bin"));
    writeFileSync(join(this.tmp, ".bin/mktemp"), MKTEMP, { mode: 0o755 });
  }

  async enter(argv: string[], env: Env, policy: Policy): Promise<SandboxedLaunch> {
    const { root } = this.config;
    // Commands can write in that folder, so it joins the search path only once the sandbox holds.
    const withOwnPrograms = ["/usr/bin/env", `PATH=${this.tmp}/.bin:${env.PATH ?? "/usr/bin:/bin"}`];
    return {
      lacksSockets: !policy.sockets,
      launch: {
        argv: [SANDBOX_EXEC, ...seatbeltArguments(root, this.tmp, policy), "--", ...withOwnPrograms, ...argv],
        cwd: root,
        env: {
          ...env,
          ...privateCaches(this.tmp),
          TMPDIR: this.tmp,
          // The system's git, make and cc look their real paths up in this cache, so the user's own must not be writable.
          xcrun_db: join(this.tmp, "xcrun_db"),
        },
      },
      leave: () => undefined,
    };
  }

  refresh(): void {}

  close(): Promise<void> {
    return rm(this.tmp, { recursive: true, force: true });
  }
}

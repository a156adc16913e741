import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Env } from "../../system/env.ts";
import { shellConfigOf } from "./config.ts";
import { textOf } from "./paths.ts";
import { Bubblewrap } from "./sandbox/linux/bubblewrap.ts";
import { openSandbox } from "./sandbox/open.ts";
import { NoSandbox } from "./sandbox/sandbox.ts";

export interface SandboxReport {
  ok: boolean;
  summary: string;
  /** Lines for a shell: the commands that get the sandbox, and comments. */
  fix: string[];
}

/** What decides the advice. `read` gives a system file's text, or nothing where it is missing. */
export interface System {
  platform: NodeJS.Platform;
  read(path: string): string;
}

const INSTALLS: [family: RegExp, command: string][] = [
  [/debian|ubuntu/, "sudo apt-get install -y bubblewrap util-linux"],
  [/fedora|rhel|centos/, "sudo dnf install -y bubblewrap util-linux"],
  [/arch/, "sudo pacman -S --needed bubblewrap util-linux"],
  [/suse/, "sudo zypper install -y bubblewrap util-linux"],
  [/alpine/, "sudo apk add bubblewrap util-linux bash"],
  [/nixos/, "nix-env -iA nixos.bubblewrap"],
];
const APPARMOR = [
  "printf 'abi <abi/4.0>,\\nprofile bwrap /usr/bin/bwrap flags=(unconfined) {\\n  userns,\\n}\\n' | sudo tee /etc/apparmor.d/bwrap",
  "sudo apparmor_parser -r /etc/apparmor.d/bwrap",
];
/** From Ubuntu 25.04 this profile lets bubblewrap start, but takes from its children the right to mount an overlay. */
const STOCK_PROFILE = "/etc/apparmor.d/bwrap-userns-restrict";
/** Kernel settings that turn user namespaces off at 0, and the value that turns them on. */
const SWITCHES = { "kernel.unprivileged_userns_clone": 1, "user.max_user_namespaces": 15000 };

/** Tries the sandbox as a run would, for `doctor`. */
export async function sandboxReport(env: Env): Promise<SandboxReport> {
  const sandbox = await openSandbox(shellConfigOf({ root: tmpdir(), state: join(tmpdir(), "waymark"), env }));
  if (sandbox instanceof NoSandbox) {
    const summary = `No sandbox: ${sandbox.message}. Only commands that are proved read-only run without asking.`;
    return { ok: false, summary, fix: fixFor(sandbox.cause, { platform: process.platform, read: textOf }) };
  }
  if (!(sandbox instanceof Bubblewrap)) {
    await sandbox.close();
    return { ok: true, summary: "Seatbelt blocked a trial write. In Plan mode the project is read-only.", fix: [] };
  }
  const overlays = await sandbox.canOverlay("/usr/bin");
  await sandbox.close();
  const sockets = sandbox.ownSockets ? "Commands have Unix sockets of their own." : "Unix sockets need your consent.";
  const planning = overlays
    ? "In Plan mode the project is a throw-away overlay."
    : "It cannot mount overlays, so in Plan mode the project is read-only, steps run in order, and checks are not run on copies.";
  const summary = `bubblewrap blocked a trial write. ${planning} ${sockets}`;
  return { ok: overlays, summary, fix: overlays ? [] : fixForOverlays({ platform: process.platform, read: textOf }) };
}

export function fixForOverlays(system: System): string[] {
  const fix = appArmorCommands(system);
  return fix.length > 0 ? fix : ["# Overlays need Linux 5.11 or later, and the `mount` of util-linux."];
}

export function fixFor(cause: NoSandbox["cause"], system: System): string[] {
  if (cause === "off") return ["unset WAYMARK_SANDBOX"];
  if (system.platform === "win32") return ["wsl --install", "# Then install and run Waymark inside WSL2."];
  if (system.platform !== "linux" || cause === "platform") return [];
  const fix = [...(cause === "missing" ? [installCommand(system)] : []), ...namespaceCommands(system)];
  if (fix.length > 0) return fix;
  if (/Microsoft/.test(system.read("/proc/sys/kernel/osrelease"))) {
    return ["# This is WSL1. In Windows, convert it to WSL2:", "wsl --set-version NAME 2"];
  }
  return [
    "# Something forbids user namespaces, as most containers do. For Docker, start the container with:",
    "#   --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined",
    "# Or, if the container is all the protection you need, pass --allow '*' to Waymark.",
  ];
}

function installCommand({ read }: System): string {
  const names =
    read("/etc/os-release")
      .match(/^ID(_LIKE)?=.*/gm)
      ?.join(" ") ?? "";
  return (
    INSTALLS.find(([family]) => family.test(names))?.[1] ?? "# Install the packages bubblewrap, util-linux and bash."
  );
}

function appArmorCommands({ read }: System): string[] {
  if (read("/proc/sys/kernel/apparmor_restrict_unprivileged_userns").trim() !== "1") return [];
  const disable = [`sudo ln -sf ${STOCK_PROFILE} /etc/apparmor.d/disable/`, `sudo apparmor_parser -R ${STOCK_PROFILE}`];
  return [...(read(STOCK_PROFILE) ? disable : []), ...APPARMOR];
}

function namespaceCommands(system: System): string[] {
  const setting = (name: string): string => system.read(`/proc/sys/${name.replace(".", "/")}`).trim();
  const off = Object.entries(SWITCHES).filter(([name]) => setting(name) === "0");
  return [
    ...off.map(([name, on]) => `echo ${name}=${on} | sudo tee -a /etc/sysctl.d/60-user-namespaces.conf`),
    ...(off.length > 0 ? ["sudo sysctl --system"] : []),
    ...appArmorCommands(system),
  ];
}

import { expect, test } from "vitest";
import { visibleFolder } from "../../../test/support/folders.ts";
import { programs } from "../../../test/support/shell.ts";
import { fixFor, fixForOverlays, sandboxReport } from "./report.ts";

const linux = (files) => ({ platform: "linux", read: (path) => files[path] ?? "" });

test("a working sandbox needs no fix, and one that is switched off says how to switch it on", async () => {
  const env = { PATH: process.env.PATH };
  expect(await sandboxReport(env)).toEqual({ ok: true, summary: expect.stringContaining("overlay"), fix: [] });
  expect(await sandboxReport({ ...env, WAYMARK_SANDBOX: "off" })).toMatchObject({
    ok: false,
    fix: ["unset WAYMARK_SANDBOX"],
  });
});

test.each([
  ["ID=debian", "apt-get install"],
  ['ID=linuxmint\nID_LIKE="ubuntu debian"', "apt-get install"],
  ['ID="rocky"\nID_LIKE="rhel centos fedora"', "dnf install"],
  ["ID=arch", "pacman -S"],
  ["ID=alpine", "apk add"],
  ["ID=unheard-of", "# Install"],
])("with %j, bubblewrap is installed by %s", (release, command) => {
  expect(fixFor("missing", linux({ "/etc/os-release": release }))).toEqual([expect.stringContaining(command)]);
});

test("Ubuntu 24.04 gets an AppArmor profile along with the package", () => {
  const ubuntu = linux({
    "/etc/os-release": "ID=ubuntu",
    "/proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1\n",
  });
  expect(fixFor("missing", ubuntu).join("\n")).toMatch(/apt-get install.*\n.*userns.*\n.*apparmor_parser/);
});

test("user namespaces that are off are switched on, a container is named otherwise, and Windows is sent to WSL2", () => {
  const off = linux({ "/proc/sys/user/max_user_namespaces": "0\n" });
  expect(fixFor("failed", off)[0]).toContain("user.max_user_namespaces=15000");
  expect(fixFor("failed", linux({})).join()).toContain("--allow '*'");
  expect(fixFor("platform", { ...linux({}), platform: "win32" }).join()).toContain("WSL2");
});

test("a sandbox that has lost its overlays is a warning, and Ubuntu's stock profile is replaced", async () => {
  const report = await sandboxReport({
    PATH: `${programs({ mount: "exit 32" }, visibleFolder())}:${process.env.PATH}`,
  });
  expect(report).toMatchObject({ ok: false, summary: expect.stringContaining("cannot mount overlays") });
  const ubuntu = linux({
    "/proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1\n",
    "/etc/apparmor.d/bwrap-userns-restrict": "profile bwrap",
  });
  expect(fixForOverlays(ubuntu).join("\n")).toMatch(/disable.*\n.*parser -R.*\n.*userns.*\n.*parser -r/);
});

import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { folder } from "../../../../test/support/folders.ts";
import { MKTEMP, seatbeltArguments } from "./seatbelt.ts";

/** The profile's rules about files, with its parameters filled in. */
function fileRules(root, policy) {
  const [, profile, ...parameters] = seatbeltArguments(root, "/private/t", { readOnly: [], hidden: [], ...policy });
  const filled = profile.replace(/\(param "P(\d+)"\)/g, (_, index) => parameters[index].replace(/^-DP\d+=/, ""));
  return {
    profile,
    filled,
    rules: filled.split("\n").filter((rule) => /^\((allow file-write\*|deny file)/.test(rule)),
  };
}

test("in Plan mode only the private temp folder is writable", () => {
  const { profile, rules } = fileRules("/p", { keep: false });
  expect(rules.filter((rule) => rule.startsWith("(allow"))).toEqual(["(allow file-write* (subpath /private/t))"]);
  expect(profile).toContain("(deny default)");
});

test("in Agent mode the denials come after the project's allowance, so they win", () => {
  expect(fileRules("/p", { keep: true, readOnly: ["/p/lib/.git"], hidden: ["/h/.ssh"] }).rules.slice(1)).toEqual([
    "(allow file-write* (subpath /p))",
    "(deny file-write* (subpath /p/lib/.git))",
    "(deny file-write-unlink (literal /p))",
    "(deny file-write-unlink (literal /p/lib))",
    "(deny file-read* (subpath /h/.ssh))",
  ]);
});

test("a path never becomes part of the profile", () => {
  expect(fileRules('/p")(allow default', { keep: true }).profile).not.toContain("allow default");
});

test("the only sockets are those in the private temp folder, and consent adds nothing beyond this machine", () => {
  const network = (policy) => fileRules("/p", { keep: true, ...policy }).filled.match(/\((local|remote) [^)]*\)/g);
  expect(network({})).toEqual(["(local unix-socket (subpath /private/t)", "(remote unix-socket (subpath /private/t)"]);
  expect(network({ sockets: true }).filter((rule) => rule.includes(" ip "))).toEqual([
    '(local ip "localhost:*")',
    '(remote ip "localhost:*")',
  ]);
});

test("no allowed sysctl gives another process's environment", () => {
  const { profile } = fileRules("/p", { keep: true });
  expect(profile.match(/sysctl-read.{13}/g)).toEqual(["sysctl-read (sysctl-name"]);
  const allowed = [...profile.matchAll(/sysctl-name(?:-prefix)? "(.*?)"/g)].map(([, name]) => name);
  expect(allowed.filter((name) => "kern.procargs2".startsWith(name))).toEqual([]);
});

test("mktemp is given a template in the private temp folder, unless it has one", () => {
  const [TMPDIR, other] = [folder(), folder()];
  const mktemp = (...args) =>
    execFileSync("/bin/sh", ["-c", MKTEMP, "mktemp", ...args], { env: { TMPDIR } })
      .toString()
      .trim();
  expect(mktemp()).toContain(`${TMPDIR}/tmp.`);
  expect(statSync(mktemp("-dt", "build")).isDirectory()).toBe(true);
  expect(mktemp("-t", "build")).toContain(`${TMPDIR}/build.`);
  expect(mktemp("-d", `${other}/a.XXXXXX`)).toContain(`${other}/a.`);
});

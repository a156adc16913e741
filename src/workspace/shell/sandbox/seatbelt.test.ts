import { expect, test } from "vitest";
import { seatbeltArguments } from "./seatbelt.ts";

/** The profile's rules about files, with its parameters filled in. */
function fileRules(root, policy) {
  const [, profile, ...parameters] = seatbeltArguments(root, "/private/t", { readOnly: [], hidden: [], ...policy });
  const filled = profile.replace(/\(param "P(\d+)"\)/g, (_, index) => parameters[index].replace(/^-DP\d+=/, ""));
  return { profile, rules: filled.split("\n").filter((rule) => /^\((allow file-write\*|deny file)/.test(rule)) };
}

test("in Plan mode only the private temp folder is writable, and the network is never allowed", () => {
  const { profile, rules } = fileRules("/p", { keep: false });
  expect(rules.filter((rule) => rule.startsWith("(allow"))).toEqual(["(allow file-write* (subpath /private/t))"]);
  expect(profile).toContain("(deny default)");
  expect(profile).not.toContain("network");
});

test("in Agent mode the denials come after the project's allowance, so they win", () => {
  expect(fileRules("/p", { keep: true, readOnly: ["/p/lib/.git"], hidden: ["/h/.ssh"] }).rules.slice(1)).toEqual([
    "(allow file-write* (subpath /p))",
    "(deny file-write* (subpath /p/lib/.git))",
    "(deny file-write-unlink (literal /p))",
    "(deny file-write-unlink (literal /p/lib))",
    "(deny file-read-data (require-all (subpath /h/.ssh)))",
  ]);
});

test("a path never becomes part of the profile", () => {
  expect(fileRules('/p")(allow default', { keep: true }).profile).not.toContain("allow default");
});

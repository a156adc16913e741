import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folder, tree } from "../../../../test/support/folders.ts";
import { ProjectFiles } from "../index.ts";
import { writeAtomic } from "./atomic.ts";

/** Runs code that has `fs` and `writeAtomic` in a process of its own, after a line of shell. */
function inProcess(code, shell = ":") {
  const imports = `import fs from "node:fs"; import { writeAtomic } from ${JSON.stringify(join(import.meta.dirname, "atomic.ts"))};`;
  const node = [process.execPath, "--import", "tsx", "--input-type=module", "-e", imports + code];
  const env = { PATH: process.env.PATH, TSX_DISABLE_CACHE: "1" };
  return spawnSync("sh", ["-c", `${shell}; exec "$@"`, "sh", ...node], { env, encoding: "utf8" });
}

it("keeps a file's mode unless one is given", () => {
  const file = join(folder(), "a/f");
  writeAtomic(file, "one", { mode: 0o640 });
  writeAtomic(file, Buffer.from("two"));
  expect([fs.readFileSync(file, "utf8"), fs.statSync(file).mode & 0o777]).toEqual(["two", 0o640]);
});

it.runIf(process.getuid() === 0)("keeps a file's owner", () => {
  const file = join(folder({ f: "" }), "f");
  fs.chownSync(file, 1234, 2345);
  writeAtomic(file, "x");
  expect(fs.statSync(file)).toMatchObject({ uid: 1234, gid: 2345, size: 1 });
});

it("leaves the old file and no litter when there is no room", () => {
  const root = folder({ plain: "old", linked: "old" });
  fs.linkSync(join(root, "linked"), join(root, "twin"));
  const before = tree(root);
  const code = `for (const path of ["plain", "linked", "new/folder/f"]) {
    try { writeAtomic(${JSON.stringify(root)} + "/" + path, "x".repeat(1e6)) } catch (error) { console.log(error.code) }
  }`;
  expect(inProcess(code, "ulimit -f 64").stdout).toBe("EFBIG\n".repeat(3));
  expect(tree(root)).toEqual(before);
});

it("clears away the temporary file of a killed writer when the project is next opened", () => {
  const [root, state] = [folder({ "src/f": "old" }), folder()];
  const before = tree(root);
  const [file, stateFolder] = [join(root, "src/f"), state].map((path) => JSON.stringify(path));
  inProcess(
    `fs.renameSync = () => process.kill(process.pid, "SIGKILL"); writeAtomic(${file}, "new", { state: ${stateFolder} })`,
  );
  expect(fs.readdirSync(join(root, "src"))).toHaveLength(2);
  new ProjectFiles({ root, state, env: {} });
  expect(tree(root)).toEqual(before);
  expect(fs.readdirSync(join(state, "writing"))).toEqual([]);
});

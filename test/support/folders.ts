import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A new folder with these files, removed when the test ends. */
export function folder(files = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "waymark-test-")));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  put(root, files);
  return root;
}

/** A new folder that the sandbox's private `/tmp` does not hide. */
export function visibleFolder() {
  const path = fs.realpathSync(fs.mkdtempSync("/var/tmp/waymark-test-"));
  onTestFinished(() => fs.rmSync(path, { recursive: true }));
  return path;
}

export function put(root, files) {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), content);
  }
}

export function git(root, ...args) {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  return execFileSync("git", [...identity, ...args], { cwd: root, env, encoding: "utf8" }).trim();
}

/** A new git repository with these files committed. */
export function repository(files = {}) {
  const root = folder(files);
  git(root, "init", "-qb", "main");
  git(root, "add", "-A");
  git(root, "commit", "-qm", "Start", "--allow-empty");
  return root;
}

/** Every entry under a folder, `.git` included, with its mode and a hash of its bytes or its link's target. */
export function tree(root) {
  const entries = {};
  for (const path of fs.readdirSync(root, { recursive: true }).sort()) {
    const full = join(root, path);
    const stat = fs.lstatSync(full);
    const content = stat.isSymbolicLink() ? fs.readlinkSync(full) : stat.isFile() ? fs.readFileSync(full) : "";
    entries[path] = `${stat.mode.toString(8)} ${createHash("sha1").update(content).digest("hex")}`;
  }
  return entries;
}

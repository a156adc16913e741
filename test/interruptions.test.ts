import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { command, finish, write } from "./cli/scenes.ts";
import { launch } from "./support/cli.ts";
import { folder } from "./support/folders.ts";
import { sleeper } from "./support/shell.ts";
import { manyFiles, spiedGit } from "./support/snapshots.ts";
import { planned, standing } from "./support/steps.ts";

test("Ctrl+C ends a running command, keeps its changes as the step's, and leaves a resumable session", async () => {
  const { sleep, running: sleeping } = sleeper();
  const replies = [command(`trap '' INT TERM; echo half > f; ${sleep}`), finish()];
  const { plan, start, run } = await planned([{ id: "a", check: "test -f f", replies }]);
  const running = start("apply", plan);
  await expect.poll(sleeping, { timeout: 30_000 }).toBe(1);
  running.signal("SIGINT");
  expect([(await running.ended).code, sleeping()]).toEqual([130, 0]);
  expect((await run("resume")).result.records).toMatchObject([{ verified: true, files: [{ path: "f" }] }]);
});

test.each([
  ["in order", "1"],
  ["in parallel", "2"],
])("Ctrl+C does not wait for a first snapshot, with steps %s", async (_, parallel) => {
  const { env, calls } = spiedGit('case "$*" in *update-index*) exec sleep 600;; esac; exec "$git" "$@"');
  const steps = ["a", "b"].map((id) => ({ id, after: [], replies: [command("touch f")] }));
  const { plan, start, read, copies } = await planned(steps, { files: manyFiles(), env });
  const running = start("apply", plan, "--parallel", parallel);
  await running.prints(parallel === "1" ? /"type":"move"/ : /"type":"step_started"/);
  await expect.poll(() => calls().join(), { timeout: 30_000 }).toContain("update-index");
  running.signal("SIGINT");
  const { code, result } = await running.ended;
  expect([code, result.outcome, read("f"), copies()]).toEqual([130, "interrupted", undefined, []]);
});

test.runIf(process.platform === "linux").each([
  ["before a file is written", (fill) => [() => fill(write("f")), write("g")]],
  ["as a command's output is kept", () => [command("head -c 9M /dev/urandom > f; touch g")]],
])("a disk that fills %s stops the run with the cause, and resume goes on once there is room", async (_, replies) => {
  const disk = await smallDisk("8m");
  const fill = (reply) => {
    expect(() => fs.writeFileSync(disk.reach("filler"), Buffer.alloc(9_000_000))).toThrow("ENOSPC");
    return reply;
  };
  const user = await planned([{ id: "a", check: "test -f g", replies: [...replies(fill), finish()] }]);
  const options = { cwd: user.cwd, env: { ...user.env, WAYMARK_HOME: disk.path } };
  const run = (...args) => disk.run([process.execPath, user.command, ...args], options);

  const stopped = await run("apply", user.plan);
  expect(stopped.stdout + stopped.stderr).toMatch(/disk is full.*Free some space/);
  expect(stopped.code).toBe(1);
  await disk.run(["mount", "-o", "remount,size=64m", disk.path], options);
  expect(standing(await run("resume", "--json"))).toEqual({ a: "verified" });
});

test.runIf(process.platform === "linux")(
  "what a command changes while the state disk is full is recorded on resume, and --out is still written",
  async () => {
    const disk = await smallDisk("8m");
    const replies = [
      command("touch began; until test -f full; do sleep 0.05; done; sleep 3; echo x > locked"),
      finish(),
    ];
    const user = await planned([{ id: "a", replies }], { files: { ".gitignore": "began\nfull\n" } });
    const options = { cwd: user.cwd, env: { ...user.env, WAYMARK_HOME: disk.path } };
    const run = (...args) => disk.run([process.execPath, user.command, ...args], options);
    const out = join(folder(), "plan.md");

    const running = run("apply", user.plan, "--never", "locked", "--out", out);
    await expect.poll(() => user.read("began"), { timeout: 30_000 }).toBe("");
    expect(() => fs.writeFileSync(disk.reach("filler"), Buffer.alloc(9_000_000))).toThrow("ENOSPC");
    fs.writeFileSync(join(user.cwd, "full"), "");
    const stopped = await running;
    expect([stopped.code, stopped.stdout + stopped.stderr]).toEqual([1, expect.stringMatching(/disk is full/)]);
    expect(fs.readFileSync(out, "utf8")).toContain("# Work");
    fs.rmSync(disk.reach("filler"));
    const { result } = await run("resume", "--never", "locked", "--json");
    expect(result.requests).toMatchObject([{ kind: "limits", files: ["locked"] }]);
  },
);

test("--out does not bring back a project's folder that was renamed during the run", async () => {
  const parent = folder({ "old/f": "" });
  const rename = () => {
    fs.renameSync(join(parent, "old"), join(parent, "new"));
    return write("g");
  };
  const { plan, plain } = await planned([{ id: "a", replies: [rename] }], { cwd: join(parent, "old") });
  const { code, stdout, stderr } = await plain("apply", plan, "--out", "plan.md");
  expect([code, fs.readdirSync(parent, { recursive: true })]).toEqual([1, ["new", "new/f"]]);
  expect(stdout + stderr).toMatch(/has been moved, renamed or removed.*old is no longer there/s);
});

/** A tmpfs in namespaces of its own, which only the programs started with `run` can see. */
async function smallDisk(size) {
  const path = folder();
  const holder = spawn("unshare", [
    "-Urm",
    "sh",
    "-ec",
    `mount -t tmpfs -o size=${size} tmpfs '${path}'; echo; exec cat`,
  ]);
  onTestFinished(() => holder.kill());
  await once(holder.stdout, "data");
  const enter = ["--target", String(holder.pid), "--user", "--mount", "--preserve-credentials"];
  return {
    path,
    reach: (name) => join(`/proc/${holder.pid}/root`, path, name),
    run: (argv, options) => launch("nsenter", [...enter, "env", "-C", options.cwd, ...argv], options).ended,
  };
}

import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, currentStep, done, eventsOf, gate, scriptedAgent, scriptedSession } from "../../test/support/agents.ts";
import { cutLogAfter, sleepPastLease, snapshotFiles, sql, zero } from "../../test/support/faults.ts";
import { folder, put } from "../../test/support/folders.ts";
import { planOf } from "../../test/support/plans.ts";
import { sleeper } from "../../test/support/shell.ts";
import { formatPlan } from "../plan/file/format.ts";

const write = (path, content = "text\n") => call("write_file", { path, content });
const command = (text, more = {}) => call("run_command", { command: text, ...more });
const read = (root, path) => (fs.existsSync(join(root, path)) ? fs.readFileSync(join(root, path), "utf8") : undefined);
const notices = async (session) => (await eventsOf(session, "notice")).map(({ text }) => text).join("\n");
const filesOf = ({ records }) => records.flatMap(({ files }) => files.map(({ path }) => path));

/** The same session in a new agent, as another process would have it. */
async function reopened({ agent, session, env }, project, script = []) {
  await agent.close();
  return scriptedAgent(script, { project, env }).agent.openSession(session.id);
}

describe("a run that was suspended past its lease", () => {
  test.runIf(process.platform === "linux")(
    "keeps the project while its process is known to be alive, and the next run is told what to do",
    async () => {
      const [project, asleep] = [folder(), gate()];
      const a = await scriptedSession([() => asleep.pass(write("a")), done()], { project });
      const running = a.session.run("A");
      await asleep.reached;
      const b = await scriptedSession([write("b"), done()], { project, env: a.env });
      const state = a.env.WAYMARK_HOME;
      // A's own timer would renew the lease.
      sql(state, "CREATE TRIGGER asleep BEFORE UPDATE ON leases WHEN new.expires > 0 BEGIN SELECT RAISE(IGNORE); END");
      sql(state, "UPDATE leases SET expires = 0");
      const refused = await b.session.run("B").result;
      expect(refused).toMatchObject({
        outcome: "paused",
        reason: expect.stringContaining(`kill -CONT ${process.pid}`),
      });
      const same = await b.agent.openSession(a.session.id);
      await expect(same.resume().result).rejects.toThrow(/has this session.*suspended/);
      asleep.open();
      expect([(await running.result).outcome, fs.readdirSync(project)]).toEqual(["completed", ["a"]]);
    },
  );

  test("writes nothing once another run has had the project, even one that has ended", async () => {
    const [project, asleep] = [folder(), gate()];
    const a = await scriptedSession([() => asleep.pass(write("a")), done()], { project });
    const running = a.session.run("A");
    await asleep.reached;
    sleepPastLease(a.env.WAYMARK_HOME, "project");
    const b = await scriptedSession([write("b"), done()], { project, env: a.env });
    expect(filesOf(await b.session.run("B").result)).toEqual(["b"]);
    asleep.open();
    expect(await running.result).toMatchObject({
      outcome: "failed",
      reason: expect.stringMatching(/another run took/),
    });
    expect(fs.readdirSync(project)).toEqual(["b"]);
  });

  test("does not take another's verify, which has passed meanwhile, for its own end", async () => {
    const [project, asleep] = [folder(), gate()];
    const buffers = { read: async (_, path) => (path.endsWith("/b") ? asleep.pass() : undefined) };
    const a = scriptedAgent([write("a"), done(), write("b"), done()], { project, buffers });
    const { session } = await a.agent.importPlan("1. First\n   - check: `test -f a`\n2. Second");
    const running = session.apply({ revision: 1 });
    await asleep.reached;
    for (const lease of ["project", "session"]) sleepPastLease(a.env.WAYMARK_HOME, lease);
    const other = await scriptedAgent([], { project, env: a.env }).agent.openSession(session.id);
    expect((await other.verify().result).outcome).toBe("completed");
    asleep.open();
    expect((await running.result).outcome).toBe("interrupted");
  });

  test.each(["project", "session"])("does not finish a file tool's call after it lost the %s", async (lease) => {
    const [project, asleep] = [folder(), gate()];
    const buffers = { read: () => asleep.pass() };
    const a = await scriptedSession([write("a"), done()], { project, buffers });
    const running = a.session.run("A");
    await asleep.reached;
    sleepPastLease(a.env.WAYMARK_HOME, lease);
    await scriptedAgent([], { project, env: a.env }).agent.openSession(a.session.id);
    asleep.open();
    expect((await running.result).outcome).not.toBe("completed");
    await a.agent.close();
    expect(fs.readdirSync(project)).toEqual([]);
  });

  test("has its commands ended, and its record holds only its own changes", async () => {
    const [project, { sleep, running: sleeping }] = [folder(), sleeper()];
    const script = [
      command(`echo up; ${sleep}`, { background: true }),
      command(`touch a; sleep 0.02; ${sleep}; touch late`),
    ];
    const a = await scriptedSession(script, { project, allow: ["*"] });
    const running = a.session.run("A");
    await expect.poll(sleeping, { timeout: 30_000 }).toBe(2);
    sleepPastLease(a.env.WAYMARK_HOME, "project");
    expect([(await running.result).outcome, sleeping()]).toEqual(["failed", 0]);
    const b = await scriptedSession([write("b"), done()], { project, env: a.env });
    expect(filesOf(await b.session.run("B").result)).toEqual(["b"]);
    expect(filesOf(await (await reopened(a, project, [done()])).resume().result)).toEqual(["a"]);
  });
});

describe("a kill just after edit_file", () => {
  async function killed() {
    const project = folder({ f: "one\ntwo\nthree\n" });
    const made = await scriptedSession([call("edit_file", { path: "f", old_text: "one", new_text: "ONE" }), done()], {
      project,
    });
    await made.session.run("Edit").result;
    cutLogAfter(made.env.WAYMARK_HOME, '%"call_started"%');
    return { project, session: await reopened(made, project, [done()]) };
  }

  test.each([true, false])(
    "keeps the user's edit to that file through an undo (resumed first: %s)",
    async (resumed) => {
      const { project, session } = await killed();
      fs.appendFileSync(join(project, "f"), "mine\n");
      if (resumed) await session.resume().result;
      await session.send({ type: "undo" });
      expect(read(project, "f")).toBe("one\ntwo\nthree\nmine\n");
      expect(await notices(session)).toContain("f was changed after the run had stopped");
    },
  );

  test("does not take the user's rename for the step's deletion", async () => {
    const { project, session } = await killed();
    fs.renameSync(join(project, "f"), join(project, "g"));
    expect(filesOf(await session.resume().result)).toEqual([]);
    await expect(session.send({ type: "undo" })).rejects.toThrow(/nothing to undo/);
  });
});

test("a merge that a kill cut short, and that the user's edit then blocks, is taken back and its step runs again", async () => {
  const project = folder({ x: "old\n", y: "old\n" });
  const steps = ["a", "b"].map((id) => ({ id, after: [], check: "true" }));
  const work = (replies) => {
    const queues = { a: [done()], b: replies };
    return (request) => queues[currentStep(request)].shift();
  };
  const change = command("echo step >> x; echo step >> y");
  const made = await scriptedSession(work([change, done()]), { project, plan: formatPlan(planOf(steps)) });
  await made.apply({ parallel: 2 });
  cutLogAfter(made.env.WAYMARK_HOME, '%"note"%');
  put(project, { y: "old\nmine\n" });
  const session = await reopened(made, project, work([change, done()]));
  expect((await session.resume().result).outcome).toBe("completed");
  expect([read(project, "x"), read(project, "y")]).toEqual(["old\nstep\n", "old\nmine\nstep\n"]);
  expect(await eventsOf(session, "step_reset")).toMatchObject([{ why: expect.stringContaining("other work in y") }]);
});

describe("damaged snapshots", () => {
  const damage = ({ env }) => {
    for (const path of snapshotFiles(env.WAYMARK_HOME, /objects\/\w\w\/\w+$/)) zero(path);
  };

  test("do not hide a deletion beyond the limits, which can still be reverted", async () => {
    const project = folder({ "prod.cfg": "keep\n" });
    const script = [command("touch a"), done(), command("rm prod.cfg"), done(), done()];
    const made = await scriptedSession(script, { project, allow: ["*"], limits: { never: ["prod.cfg"] } });
    await made.session.run("First").result;
    damage(made);
    expect((await made.session.run("Second").result).requests).toMatchObject([{ kind: "limits", files: ["prod.cfg"] }]);
    await made.session.resume({ approve: false }).result;
    expect(read(project, "prod.cfg")).toBe("keep\n");
  });

  test("pause the run once where a command's changes cannot be known", async () => {
    const project = folder({ f: "" });
    const made = await scriptedSession([command("rm f"), done()], { project, allow: ["*"] });
    await made.session.run("Remove").result;
    cutLogAfter(made.env.WAYMARK_HOME, '%"call_started"%');
    damage(made);
    const session = await reopened(made, project, [done()]);
    expect((await session.resume().result).outcome).toBe("paused");
    expect(await notices(session)).toMatch(/what that command changed is not known/);
    expect((await session.resume().result).outcome).toBe("completed");
  });
});

describe("a project's folder that moves", () => {
  async function worked() {
    const parent = folder({ "old/f": "before\n" });
    const [old, moved] = [join(parent, "old"), join(parent, "new")];
    const made = await scriptedSession([command("echo after > f"), done()], { project: old, allow: ["*"] });
    await made.agent.rules.add("Be brief");
    await made.session.run("Change f").result;
    await made.agent.close();
    return { ...made, old, moved, agentIn: (project) => scriptedAgent([], { project, env: made.env }).agent };
  }
  const kept = async (agent) => [(await agent.sessions()).length, (await agent.rules.list()).length];

  test("by a rename takes its sessions, rules and undo along", async () => {
    const made = await worked();
    fs.renameSync(made.old, made.moved);
    expect(await kept(made.agentIn(made.moved))).toEqual([1, 1]);
    await (await reopened(made, made.moved)).send({ type: "undo" });
    expect(read(made.moved, "f")).toBe("before\n");
  });

  test("as a copy takes nothing, and can adopt the original only once that is gone", async () => {
    const made = await worked();
    fs.cpSync(made.old, made.moved, { recursive: true });
    const copy = await scriptedSession([command("touch g"), done()], {
      project: made.moved,
      env: made.env,
      allow: ["*"],
    });
    await expect(copy.agent.adopt(made.old)).rejects.toThrow(/still exists/);
    expect([await kept(made.agentIn(made.old)), await copy.agent.missingFolders()]).toEqual([[1, 1], []]);
    await copy.session.run("Add g").result;
    fs.rmSync(made.old, { recursive: true });
    expect([await kept(made.agentIn(made.moved)), await copy.agent.missingFolders()]).toEqual([[1, 0], [made.old]]);
    await copy.agent.adopt(made.old);
    expect(await kept(copy.agent)).toEqual([2, 1]);
    for (const { session } of [made, copy]) await (await copy.agent.openSession(session.id)).send({ type: "undo" });
    expect([read(made.moved, "f"), read(made.moved, "g")]).toEqual(["before\n", undefined]);
  });

  test("during a command stops the run, is not made again, and goes on in its new place", async () => {
    const [parent, { sleep, running: sleeping }] = [folder({ "old/f": "" }), sleeper()];
    const [old, moved] = [join(parent, "old"), join(parent, "new")];
    const made = await scriptedSession([command(`touch a; ${sleep}`), write("b")], { project: old, allow: ["*"] });
    const running = made.session.run("Work");
    await expect.poll(sleeping, { timeout: 30_000 }).toBe(1);
    fs.renameSync(old, moved);
    expect(await running.result).toMatchObject({
      outcome: "failed",
      reason: expect.stringMatching(/renamed.*new place/),
    });
    expect([fs.readdirSync(parent), sleeping()]).toEqual([["new"], 0]);
    expect(filesOf(await (await reopened(made, moved, [write("b"), done()])).resume().result)).toEqual(["a", "b"]);
  });
});

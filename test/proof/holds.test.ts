import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, done, eventWhere } from "../support/agents.ts";
import { git, put, tree } from "../support/folders.ts";
import { bugs, fix, givingUp, proving, running, testOf, writing } from "./support.ts";

const reverting = writing({ "src/c": "fixed\n", "src/a": "broken\n" });

describe.each([
  ["with copies", {}],
  ["with no sandbox", { WAYMARK_SANDBOX: "off" }],
])("a step that reverts an earlier one, %s", (_, env) => {
  test("gets that step's failure, and mending it brings the mark back", async () => {
    let during = { marks: [], told: "" };
    const mend = async () => {
      during = { marks: await p.marks(), told: p.lastTold() };
      return writing({ "src/a": "fixed\n" });
    };
    const p = await proving(bugs("a", "b", "c"), [fix("a"), fix("b"), fix("c", { replies: [reverting, mend] })], {
      env,
    });
    const result = await p.apply();
    expect(during.marks[0]).toBe("unverified");
    expect(during.told).toMatch(/breaks step 1 \(Do a\).*a is broken.*id \(a\)/s);
    expect(result.outcome).toBe("completed");
    expect(result.plan.steps.map(({ verified }) => verified)).toEqual([true, true, true]);
  });

  test("fails when it is out of tries, and the earlier step stays unverified until it is undone", async () => {
    const p = await proving(bugs("a", "c"), [fix("a"), fix("c", { replies: [reverting, done(), done()] })], { env });
    expect(await p.apply()).toMatchObject({ outcome: "failed", reason: expect.stringContaining("breaks step 1") });
    expect(await p.record("a")).toMatchObject({ verified: false, unverified: "step 2 makes its check fail" });
    await p.session.send({ type: "undo", step: "c" });
    expect((await p.record("a")).verified).toBe(true);
  });
});

test("a break through another file is found before the plan completes, and is not put down to an innocent step", async () => {
  const files = { ...bugs("a", "b", "c"), lib: "ok\n", "test/a.sh": `${testOf("a")}grep -q ok lib` };
  const careless = fix("b", { replies: [writing({ "src/b": "fixed\n", lib: "no\n" })] });
  const p = await proving(files, [fix("a"), careless, fix("c")]);
  expect((await p.apply()).outcome).toBe("completed");
  expect(await p.marks()).toEqual(["unverified", "proved", "proved"]);
  expect(p.model.requests).toHaveLength(3);
});

test("a command that removes only ignored files does not get past the last look", async () => {
  const build = { id: "build", check: "test -f out/app", replies: running("mkdir out; touch out/app") };
  const clean = { id: "clean", check: "true", replies: running("rm -r out") };
  const p = await proving({ ".gitignore": "out\n" }, [build, clean]);
  await p.apply();
  expect(await p.marks()).toEqual(["unverified", "verified"]);
});

test("skipping the last step does not skip the last look", async () => {
  const files = { ...bugs("a", "b", "c"), lib: "ok\n", "test/a.sh": "grep -q ok lib" };
  const p = await proving(files, [
    fix("a"),
    fix("b", { replies: [writing({ "src/b": "fixed\n", lib: "no\n" })] }),
    fix("c"),
  ]);
  await p.apply({ until: "b" });
  await p.session.send({ type: "skip", step: "c" });
  expect(await p.marks()).toEqual(["unverified", "proved", "skipped"]);
});

test("a message after the plan that changes files has the checks run again, with no further model call", async () => {
  const p = await proving(bugs("a", "b"), [fix("a"), fix("b")], { more: [writing({ "src/a": "tidy\n" })] });
  await p.apply();
  expect((await p.session.run("Tidy up").result).outcome).toBe("completed");
  expect(await p.marks()).toEqual(["unverified", "proved"]);
  expect(p.model.requests).toHaveLength(3);
});

test("after an undo and its redo, the marks come back by running the checks", async () => {
  const p = await proving(bugs("a", "b", "c"), [fix("a"), fix("b"), fix("c")]);
  await p.apply();
  await p.session.send({ type: "undo", step: "a" });
  expect(await p.marks()).toEqual(["pending", "unverified", "unverified"]);
  put(p.root, { "src/c": "edited meanwhile\n" });
  expect(await p.session.send({ type: "redo" })).toBe(false);
  expect(await p.marks()).toEqual(["proved", "proved", "unverified"]);
  expect(await p.session.view()).toMatchObject({ running: false, outcome: "completed" });
});

test("work that was stashed is noticed on resume, and the step can be done again", async () => {
  const twice = fix("a", { replies: [writing({ "src/a": "fixed\n" }), running("echo fixed >src/a")] });
  const p = await proving(bugs("a", "b"), [twice, fix("b")]);
  await p.apply({ until: "a" });
  git(p.root, "stash", "-u");
  expect((await p.session.resume().result).outcome).toBe("completed");
  expect((await p.record("a")).unverified).toBe("its work is gone from src/a, and its check fails");
  expect((await p.session.resume({ retry: "a" }).result).outcome).toBe("completed");
  expect(await p.marks()).toEqual(["proved", "proved"]);
});

test("the loss of a step's work is told even where it has no check", async () => {
  const p = await proving({}, [{ id: "note", replies: [writing({ "note.txt": "x" })] }]);
  await p.apply();
  rmSync(join(p.root, "note.txt"));
  await p.session.verify({ outdated: true }).result;
  expect((await p.events("notice")).at(-1).text).toContain("The work of step 1 is gone from note.txt");
});

test("a check that fails and then passes is noted as flaky, and costs nothing", async () => {
  // Only the run's own sandbox has this file, so the first run again fails and the second passes.
  const flaky = fix("a", { check: "test -f /tmp/warm", replies: running("touch /tmp/warm") });
  const p = await proving(bugs("a", "b"), [flaky, fix("b")]);
  await p.apply();
  expect(await p.record("a")).toMatchObject({ verified: true, flaky: true });
});

test("a test-first plan completes, every step verified", async () => {
  const check = "sh run-tests.sh";
  const steps = [
    fix("a", { check }),
    {
      id: "red",
      files: ["test/b.sh", "src/a"],
      check: `! ${check}`,
      replies: [writing({ "test/b.sh": testOf("b"), "src/a": "fixed\n\n" })],
    },
    fix("b", { check }),
  ];
  const p = await proving(bugs("a"), steps, { check });
  await p.apply();
  expect(await p.marks()).toEqual(["proved", "verified", "proved"]);
  const story = (await p.events("record_changed")).map(({ why, record }) => `${record.step} ${why}`);
  expect(story).toEqual(["a waiting", "red not_rechecked", "a restored"]);
});

test("a check marked once, or that names a file which a later step lists and removes, is named and not run again", async () => {
  const steps = [
    { id: "flag", check: "grep -q on flag", once: true, replies: [writing({ flag: "on" })] },
    { id: "old", check: "sh old.sh", replies: [writing({ "old.sh": "true" })] },
    {
      id: "rename",
      files: ["old.sh", "new.sh", "flag"],
      check: "sh new.sh",
      replies: running("mv old.sh new.sh; echo off >flag"),
    },
  ];
  const p = await proving({}, steps);
  const { records } = await p.apply();
  expect(records.map(({ verified, notRechecked }) => [verified, notRechecked])).toEqual([
    [true, "its check is marked once"],
    [true, "its check names old.sh, which step 3 removed"],
    [true, undefined],
  ]);
});

describe("the model asks to retire the check that it breaks", () => {
  const retire = call("update_plan", { steps: [{ id: "a", once: true }], reason: "It is obsolete." });
  const steps = () => [fix("a"), fix("c", { replies: [reverting, retire, done()] })];

  test("which waits for a person, whose yes keeps the mark", async () => {
    const p = await proving(bugs("a", "c"), steps());
    expect((await p.apply()).requests).toMatchObject([{ kind: "amendment" }]);
    await p.session.resume({ approve: true }).result;
    expect(await p.marks()).toEqual(["proved", "proved"]);
  });

  test("and with --yes the earlier step is not verified", async () => {
    const p = await proving(bugs("a", "c"), steps(), { yes: true });
    await p.apply();
    expect(await p.marks()).toEqual(["unverified", "proved"]);
  });
});

test("steps that run in parallel are proved once merged, and one that breaks a finished step is sent back", async () => {
  const steps = [fix("a"), fix("b", { after: ["a"] }), fix("c", { after: ["a"], replies: [reverting, givingUp()] })];
  const p = await proving(bugs("a", "b", "c"), steps);
  expect((await p.apply({ parallel: 2 })).outcome).toBe("failed");
  expect(await p.events("try_failed")).toMatchObject([{ step: "c", check: "sh test/a.sh" }]);
  // The failed step's changes have left the project.
  expect(await p.marks()).toEqual(["proved", "proved", "failed"]);
});

test("extra runs leave the project as it was, and each distinct check runs once for a tree", async () => {
  const check = "echo x >>log; true";
  const p = await proving(
    { ".gitignore": "log\n" },
    ["a", "b", "c"]
      .map((id) => ({ id, check, replies: [writing({ [id]: "" })] }))
      .concat({ id: "d", check: "true", replies: [done()] }),
  );
  await p.apply();
  expect(p.read("log")).toBe("x\nx\nx\n");
  expect((await p.events("extra_check")).filter(({ purpose }) => purpose === "recheck")).toHaveLength(1);
});

test("--no-proof makes no extra run, and each record says so", async () => {
  const p = await proving(bugs("a", "c"), [fix("a"), fix("c", { replies: [reverting] })], { proof: false });
  await p.apply();
  expect(await p.events("extra_check")).toEqual([]);
  expect(await p.record("a")).toMatchObject({ verified: true, notRechecked: expect.stringContaining("--no-proof") });
  expect((await p.session.verify().result).outcome).toBe("failed");
});

test("an interrupt during the extra runs leaves the step under way, and resume finishes it with no model call", async () => {
  const slow = fix("a", { check: "test ! -f hold || sleep 60; sh test/a.sh" });
  const p = await proving(bugs("a", "b"), [slow, fix("b", { replies: [writing({ "src/b": "fixed\n", hold: "" })] })]);
  const applying = p.apply();
  await eventWhere(p.session, ({ type }) => type === "status");
  await p.session.send({ type: "interrupt" });
  expect((await applying).outcome).toBe("interrupted");
  rmSync(join(p.root, "hold"));
  expect((await p.session.resume().result).outcome).toBe("completed");
  expect([(await p.marks())[0], p.model.requests.length]).toEqual(["proved", 2]);
});

describe("verify", () => {
  test("refreshes the marks both ways with no model, changes nothing, and leaves a paused plan paused", async () => {
    const p = await proving(bugs("a", "b"), [fix("a"), fix("b")]);
    await p.apply({ until: "a" });
    put(p.root, { "src/a": "edited\n" });
    const before = tree(p.root);
    expect(await p.session.verify().result).toMatchObject({ outcome: "failed", reason: "The check fails for step 1." });
    expect([await p.marks(), tree(p.root)]).toEqual([["unverified", "pending"], before]);
    put(p.root, { "src/a": "fixed\n" });
    expect((await p.session.verify().result).outcome).toBe("completed");
    expect(await p.marks()).toEqual(["proved", "pending"]);
    expect([(await p.session.view()).outcome, p.model.requests.length]).toEqual(["paused", 1]);
  });

  test("alone runs a check that is a function again", async () => {
    let holds = true;
    const p = await proving(bugs("b"), [{ id: "f", check: "mine", replies: [done()] }, fix("b")], {
      checks: { mine: () => holds },
    });
    await p.apply({ until: "f" });
    holds = false;
    await p.session.resume().result;
    expect(await p.record("f")).toMatchObject({
      verified: true,
      notRechecked: expect.stringContaining("only through verify"),
    });
    expect((await p.session.verify().result).outcome).toBe("failed");
  });

  test("verifies steps that were ticked in a plan file, and refuses a plan with nothing to verify", async () => {
    const ticked = await proving({ ...bugs("a"), "src/a": "fixed\n" }, [fix("a", { status: "completed" })]);
    await ticked.session.verify().result;
    expect(await ticked.marks()).toEqual(["verified"]);
    const fresh = await proving(bugs("a"), [fix("a")]);
    await expect(fresh.session.verify().result).rejects.toThrow("nothing to verify");
  });
});

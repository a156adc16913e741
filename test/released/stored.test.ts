import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import { done, lastText, statuses } from "../support/agents.ts";
import { put } from "../support/folders.ts";
import { openDriver } from "./driver.ts";
import { restoreFixture } from "./fixture.ts";
import { pinnedReleases } from "./releases.ts";
import { outside, work, write } from "./scenes.ts";

describe.for(pinnedReleases())("what $name stored", ({ folder }) => {
  /** Today's command on a fresh copy. `inSession` takes a session's name in scenes.ts, and expects exit code 0. */
  async function restored() {
    const driver = await openDriver(inject("dist"), join(inject("dist"), "../compiled"));
    onTestFinished(driver.close);
    const printed = restoreFixture(folder, driver);
    async function succeed(args, replies = []) {
      const ran = await driver.run([...args, "--json"], replies);
      expect(ran.code, ran.stdout + ran.stderr).toBe(0);
      return ran;
    }
    const inSession = (name, args, replies = []) => succeed([...args, "--session", printed.ids[name]], replies);
    return { ...driver, printed, succeed, inSession };
  }

  test("sessions, rules, plans and diffs read as they did", async () => {
    const { printed, succeed, inSession } = await restored();
    expect((await succeed(["sessions"])).lines).toMatchObject(printed.sessions);
    expect((await succeed(["rules"])).lines).toMatchObject(printed.rules);
    for (const [name, plan] of Object.entries(printed.plans))
      expect((await inSession(name, ["show"])).result).toMatchObject(plan);
    for (const [name, diff] of Object.entries(printed.diffs))
      expect((await inSession(name, ["diff"])).result.diff).toBe(diff);
  });

  test("finished steps are undone from packed and loose snapshots, and redone", async () => {
    const { inSession, read, project } = await restored();
    put(project, { "prices.txt": "tea 4\ncake 3\njam 1\n" });
    await inSession("finished", ["undo", "prices"]);
    expect([read("prices.txt"), read("old.txt")]).toEqual(["tea 2\ncake 3\njam 1\n", "no longer needed\n"]);
    await inSession("finished", ["undo", "--redo"]);
    expect([read("prices.txt"), read("old.txt")]).toEqual(["tea 4\ncake 3\njam 1\n", undefined]);
    // The release had undone and redone this step.
    await inSession("finished", ["undo", "greet"]);
    expect([read("greeting.txt"), read("menu.txt")]).toEqual(["hello you\n", "thé, gâteau\n"]);
  });

  test("a step that ran in parallel is undone alone, and done again", async () => {
    const { inSession, read } = await restored();
    await inSession("parallel", ["undo", "right"]);
    expect([read("left.txt"), read("right.txt")]).toEqual(["left.txt\n", undefined]);
    const { result } = await inSession("parallel", ["resume"], [write("right.txt", "again\n"), done()]);
    expect([statuses(result.plan), read("right.txt")]).toEqual([["completed", "completed"], "again\n"]);
  });

  test("a paused plan goes on at its next step, with its records and the rules", async () => {
    const { inSession, read } = await restored();
    const { result, requests } = await inSession("paused", ["resume"], work("two"));
    expect(result.records).toMatchObject([
      { step: "one", summary: "Wrote one.", verified: true },
      { step: "two", summary: "Wrote two.", verified: true },
    ]);
    for (const known of ["Wrote one.", "Write two", "Greet in lower case"]) expect(requests[0].text).toContain(known);
    expect(read("two.txt")).toBe("two.txt\n");
  });

  test("a question still waits, and its answer reaches the model in the same conversation", async () => {
    const { inSession, run, printed } = await restored();
    const waiting = await run(["resume", "--json", "--session", printed.ids.question]);
    expect(waiting).toMatchObject({ code: 3, requests: [], result: { requests: [{ question: "Which colour?" }] } });
    const { result, requests } = await inSession("question", ["resume", "2"], [done()]);
    expect(lastText(requests[0])).toContain("green");
    for (const earlier of ["Paint it", "primer.txt"]) expect(requests[0].text).toContain(earlier);
    expect(result.records[0].files).toEqual([{ path: "primer.txt", change: "added" }]);
  });

  test("a command that waits for consent runs only once it is approved", async () => {
    const { inSession, run, printed, project } = await restored();
    const waiting = await run(["resume", "--json", "--session", printed.ids.consent]);
    expect(waiting).toMatchObject({ code: 3, result: { requests: [{ kind: "outside", command: "mkdir made" }] } });
    expect(existsSync(join(project, "made"))).toBe(false);
    const { result } = await inSession("consent", ["resume", "--approve"], [done()]);
    expect(result.records[0].outside).toEqual(["mkdir made"]);
    expect(existsSync(join(project, "made"))).toBe(true);
  });

  test("the standing grant and the trusted settings hold in a new session, and allow nothing more", async () => {
    const { run, read } = await restored();
    const commands = ["touch stamp.txt", "cp log.txt copy.txt", "rm log.txt"];
    const ran = await run(["run", "Stamp again", "--json"], commands.map(outside));
    expect(ran).toMatchObject({ code: 3, result: { requests: [{ kind: "outside", command: "rm log.txt" }] } });
    expect(read("copy.txt")).toBe(read("log.txt"));
  });

  test("a call that was killed is reported as interrupted, is not run again, and can be undone", async () => {
    const { inSession, read } = await restored();
    const { result, requests } = await inSession("killed", ["resume"], [done()]);
    expect(lastText(requests[0])).toMatch(/interrupted/i);
    expect(result.records[0].files).toEqual([{ path: "log.txt", change: "modified" }]);
    expect(read("log.txt")).toBe("start\nhalf\n");
    await inSession("killed", ["undo"]);
    expect(read("log.txt")).toBe("start\n");
  });

  test("a saved plan file is applied in the session that wrote it, and its file hashes still tell", async () => {
    const { succeed, printed, project, read } = await restored();
    put(project, { "draft.txt": "second draft\n" });
    const { result, stderr } = await succeed(["apply", "saved.md"], [done(), ...work("final")]);
    expect(result).toMatchObject({ session: printed.ids.saved, records: [{ verified: true }, { verified: true }] });
    expect(stderr).toMatch(/changed.*draft\.txt/s);
    expect(read("final.txt")).toBe("final.txt\n");
  });

  test("a plan file that was saved half done goes on in another project", async () => {
    const { succeed, scratch, read, printed } = await restored();
    put(scratch, { "other/plan.md": read("paused.md") });
    const { result, requests } = await succeed(["apply", "plan.md", "--cwd", "../other"], work("two"));
    expect(result.session).not.toBe(printed.ids.paused);
    expect(statuses(result.plan)).toEqual(["completed", "completed"]);
    expect(requests[0].text).toContain("Wrote one.");
    expect(read("../other/two.txt")).toBe("two.txt\n");
  });
});

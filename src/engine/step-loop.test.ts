import { describe, expect, test } from "vitest";
import {
  call,
  currentStep,
  done,
  eventWhere,
  gate,
  lastText,
  scriptedSession,
  statuses,
} from "../../test/support/agents.ts";

const plan = "## Task\nShip it.\n## Steps\n1. First\n   - check: `ok`\n2. Second\n3. Third\n";
const passing = { plan, checks: { ok: () => true } };

test("every step is sent the task, the whole plan and all earlier records, and the conversation only grows", async () => {
  const { model, apply } = await scriptedSession((request) => done(`Summary of ${currentStep(request)}`), passing);
  const { records } = await apply();

  for (const [index, request] of model.requests.entries()) {
    for (const text of ["Ship it.", "First", "Second", "Third"]) expect(request.text).toContain(text);
    for (let earlier = 1; earlier <= index; earlier++)
      expect(request.text).toMatch(new RegExp(`Record of step s${earlier} .*Summary of s${earlier}`));
    const before = model.requests[index - 1]?.messages ?? [];
    expect(request.messages.slice(0, before.length)).toEqual(before);
    for (const { schema } of request.tools) expect(schema.required.slice(0, 2)).toEqual(["progress", "next_moves"]);
  }
  expect(records.map(({ verified, unverified }) => [verified, unverified])).toEqual([
    [true, undefined],
    [false, "it has no check"],
    [false, "it has no check"],
  ]);
});

test("a claim that the check refutes gets three tries, then the step fails and no later one starts", async () => {
  let fixed = false;
  const checks = { ok: () => ({ passed: fixed, output: "a.txt is missing" }) };
  const { session, model, apply } = await scriptedSession(() => done(), { plan, checks });

  const failed = await apply();
  expect([failed.outcome, statuses(failed.plan), model.requests.length]).toEqual([
    "failed",
    ["failed", "pending", "pending"],
    3,
  ]);
  expect(lastText(model.requests[2])).toMatch(/failed \(try 2\)[\s\S]*a\.txt is missing/);

  await session.resume().result;
  expect(model.requests).toHaveLength(6);
  fixed = true;
  expect((await session.resume().result).plan.steps[0]).toMatchObject({ status: "completed", verified: true });
});

test.each([
  ["returns nothing", () => {}],
  ["throws", () => Promise.reject(new Error("down"))],
])("a check that %s verifies nothing", async (_, ok) => {
  const { apply } = await scriptedSession(() => done(), { plan, checks: { ok } });
  expect((await apply()).outcome).toBe("failed");
});

test("a step that the model gives up fails at once", async () => {
  const { apply } = await scriptedSession([call("finish", { outcome: "failed", summary: "No such API." })], passing);
  expect(await apply()).toMatchObject({ outcome: "failed", reason: "Step 1 (First) failed. No such API." });
});

test("text alone never completes a step", async () => {
  const { model, apply } = await scriptedSession(() => ({ text: "All done!" }), passing);
  const { outcome, plan: after } = await apply();
  expect([outcome, statuses(after)[0], model.requests.length]).toEqual(["failed", "in_progress", 4]);
});

test("a run stops after the step that until names, and a resume goes on from there", async () => {
  const { session, apply } = await scriptedSession(() => done(), passing);
  const paused = await apply({ until: "2" });
  expect([paused.outcome, paused.cause, paused.plan.status, statuses(paused.plan)]).toEqual([
    "paused",
    "until",
    "stopped",
    ["completed", "completed", "pending"],
  ]);
  expect((await session.resume().result).outcome).toBe("completed");
});

test("steps that a plan file has ticked are not run, and their summaries are records", async () => {
  const { model, apply } = await scriptedSession([done()], {
    plan: "1. [x] Old\n   - done: Added the table.\n2. [ ] New\n",
  });
  expect((await apply()).outcome).toBe("completed");
  expect(model.requests[0].text).toMatch(/Record of step s1 .*Added the table\./);
});

describe("while a step runs", () => {
  async function held(...later) {
    const hold = gate();
    const made = await scriptedSession([() => hold.pass(done()), ...later], passing);
    const result = made.apply();
    await hold.reached;
    return { ...made, hold, result };
  }

  test("a pause leaves the step in progress, and its reply is used after the resume", async () => {
    const { session, hold, result } = await held(done(), done());
    await session.send({ type: "pause" });
    hold.open();
    expect(await result).toMatchObject({
      outcome: "paused",
      plan: { status: "stopped", steps: [{ status: "in_progress" }, {}, {}] },
    });
    expect((await session.resume().result).outcome).toBe("completed");
  });

  test("an interrupt does not wait for the model", async () => {
    const { session, result } = await held();
    await session.send({ type: "interrupt" });
    expect((await result).outcome).toBe("interrupted");
  });

  test("a message reaches the model with its next request", async () => {
    const { session, model, hold, result } = await held(done(), done());
    await session.send({ type: "message", text: "Use tabs." });
    hold.open();
    expect((await result).outcome).toBe("completed");
    expect(lastText(model.requests[1])).toContain("The user says: Use tabs.");
  });

  test("pending steps can be edited, and the running one cannot", async () => {
    const { session, model, hold, result } = await held(done());
    const edit = (edits) => session.send({ type: "edit", revision: 1, edits });
    await expect(edit([{ type: "reword", id: "s1", check: null }])).rejects.toThrow(/is running/);
    await edit([
      { type: "delete", id: "s2" },
      { type: "reword", id: "s3", title: "Last" },
    ]);
    hold.open();
    expect(statuses((await result).plan)).toEqual(["completed", "completed"]);
    expect(lastText(model.requests[1])).toMatch(/The user edited the plan[\s\S]*Current step, 2 of 2:\n2\. \[ \] Last/);
  });

  test("skipping it goes on with the next", async () => {
    const { session, result } = await held(done(), done());
    await session.send({ type: "skip", step: "1" });
    expect(statuses((await result).plan)).toEqual(["skipped", "completed", "completed"]);
  });

  test("a switch to Plan mode stops the run, and a resume does not lift the mode", async () => {
    const { session, model, result } = await held();
    await session.send({ type: "mode", mode: "plan" });
    expect((await result).outcome).toBe("paused");
    await session.resume().result;
    expect([(await session.view()).mode, model.requests.length]).toEqual(["plan", 1]);
  });

  test("an interrupt followed at once by a message starts a new run", async () => {
    const { session } = await held(done(), done(), done());
    await Promise.all([session.send({ type: "interrupt" }), session.send({ type: "message", text: "Go on, gently." })]);
    await eventWhere(session, (event) => event.type === "run_ended" && event.outcome === "completed");
    expect((await session.view()).plan.status).toBe("completed");
  });
});

describe("with parallel steps and no project", () => {
  const fan = "1. A\n   - after: none\n2. B\n   - after: none\n3. C\n   - after: s1\n4. D\n";

  test("independent steps are concurrent conversations, each told of the other", async () => {
    const both = gate();
    let waiting = 0;
    const script = async (request) => {
      if (++waiting === 2) both.open();
      return both.pass(done(`did ${currentStep(request)}`));
    };
    const { model, apply } = await scriptedSession(script, { plan: fan });

    expect((await apply({ parallel: 4 })).outcome).toBe("completed");
    expect(model.requests.slice(0, 2).map((request) => request.text.match(/Running beside you.*: (\w+)/)[1])).toEqual([
      "s2",
      "s1",
    ]);
    for (const step of ["s1", "s2", "s3"]) expect(model.requests.at(-1).text).toContain(`did ${step}`);
  });

  test("a failed step stops only what comes after it", async () => {
    const script = (request) =>
      currentStep(request) === "s2" ? call("finish", { outcome: "failed", summary: "No." }) : done();
    const { apply } = await scriptedSession(script, { plan: fan });
    expect(statuses((await apply({ parallel: 4 })).plan)).toEqual(["completed", "failed", "completed", "pending"]);
  });

  test("a question holds up its own step alone", async () => {
    const script = (request) =>
      currentStep(request) === "s2" && request.messages.length === 1
        ? call("ask_user", { question: "Which?" })
        : done();
    const { session, apply } = await scriptedSession(script, { plan: fan });
    const { outcome, plan: waiting } = await apply({ parallel: 4 });
    expect([outcome, statuses(waiting)]).toEqual(["waiting", ["completed", "in_progress", "completed", "pending"]]);
    expect((await session.resume({ message: "That." }).result).outcome).toBe("completed");
  });
});

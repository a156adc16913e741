import { expect, test } from "vitest";
import {
  call,
  currentStep,
  done,
  eventWhere,
  lastText,
  scriptedSession,
  statuses,
} from "../../../test/support/agents.ts";

const plan = '---\nonly: ["src/**"]\n---\n1. First\n   - check: `strict`\n2. Second\n   - check: `lax`\n3. Third\n';
const checks = { strict: () => true, lax: () => true };
const amend = (change) => call("update_plan", { reason: "The file is gone.", ...change });

function amending(change, options = {}, before = []) {
  const script = [...before, amend(change)];
  return scriptedSession(() => script.shift() ?? done(), { plan, checks, ...options });
}

test("adding and rewording pending steps takes effect at once, with a reason and a diff, and keeps finished work", async () => {
  const { session, apply } = await amending({ steps: [{ id: "s3", title: "Third, anew" }, { title: "Fourth" }] }, {}, [
    done("kept"),
  ]);
  const result = await apply();

  expect(result.plan.steps.map(({ title }) => title)).toEqual(["First", "Second", "Third, anew", "Fourth"]);
  expect([result.outcome, result.records[0].summary]).toEqual(["completed", "kept"]);
  expect((await session.view()).revisions.at(-1)).toMatchObject({
    revision: 2,
    by: "model",
    reason: "The file is gone.",
    changes: [{ type: "changed", fields: ["title"] }, { type: "added" }],
  });
});

test("a step placed before the current one puts that back to pending", async () => {
  const { model, apply } = await amending({ steps: [{ id: "prep", title: "Prepare", before: "s1" }] });
  expect((await apply()).outcome).toBe("completed");
  expect(model.requests.map(currentStep)).toEqual(["s1", "prep", "s1", "s2", "s3"]);
});

test("an amendment that removes a step waits, whole, and a message does not approve it", async () => {
  const { session, apply } = await amending({ steps: [{ title: "Fourth" }], remove: ["s2"] });

  expect(await apply()).toMatchObject({ outcome: "waiting", plan: { revision: 1 }, requests: [{ kind: "amendment" }] });
  expect(await session.resume({ message: "yes" }).result).toMatchObject({ outcome: "waiting", plan: { revision: 1 } });
  const approved = await session.resume({ approve: true }).result;
  expect([approved.outcome, approved.plan.steps.map(({ title }) => title)]).toEqual([
    "completed",
    ["First", "Third", "Fourth"],
  ]);
});

test("a rejected amendment leaves the plan, and the model is told why", async () => {
  const { session, model, apply } = await amending({ remove: ["s2"] });
  await apply();
  const { plan: after } = await session.resume({ approve: false, message: "I need it." }).result;
  expect([after.revision, statuses(after).length]).toEqual([1, 3]);
  expect(model.requests[1].text).toMatch(/rejected the amendment[\s\S]*I need it\./);
});

test("a changed check verifies its step only where a person accepted it", async () => {
  const change = { steps: [{ id: "s1", check: "lax" }] };
  const attended = await amending(change, { attended: true });
  const result = attended.apply();
  const { request } = await eventWhere(attended.session, (event) => event.type === "request");
  await attended.session.send({ type: "answer", request: request.id, approved: true });
  expect((await result).plan.steps[0].verified).toBe(true);

  const unattended = await amending(change, { yes: true });
  expect((await unattended.apply()).records[0]).toMatchObject({
    outcome: "completed",
    verified: false,
    unverified: expect.stringContaining("nobody"),
  });
  expect((await unattended.session.view()).revisions.at(-1).unattended).toBe(true);
});

test("dropping a check is a change of it", async () => {
  const { apply } = await amending({ steps: [{ id: "s1", check: "" }] });
  expect((await apply()).outcome).toBe("waiting");
});

test.each([{ only: ["**"] }, { only: [] }, { outside: ["curl"] }])(
  "yes does not widen the limits to %j",
  async (limits) => {
    const { apply } = await amending({ limits }, { yes: true });
    expect(await apply()).toMatchObject({ outcome: "waiting", plan: { limits: { only: ["src/**"] } } });
  },
);

test("narrowing the limits needs nobody", async () => {
  const { apply } = await amending({ limits: { never: ["src/gen/**"] } });
  expect(await apply()).toMatchObject({
    outcome: "completed",
    plan: { limits: { only: ["src/**"], never: ["src/gen/**"] } },
  });
});

test.each([
  ["edits a finished step", { steps: [{ id: "s1", title: "Other" }] }, /s1 is finished/],
  ["removes a finished step", { remove: ["s1"] }, /s1 is finished/],
  ["has no reason", { steps: [{ title: "More" }], reason: " " }, /needs a reason/],
  ["names an unknown step", { remove: ["nine"] }, /no step with the id "nine"/],
  ["names an unknown check", { steps: [{ title: "More", check: "npm test" }] }, /no check "npm test"/],
])("an amendment that %s is refused", async (_, change, message) => {
  const { model, apply } = await amending(change, { yes: true }, [done()]);
  expect((await apply()).plan.revision).toBe(1);
  expect(lastText(model.requests[2])).toMatch(message);
});

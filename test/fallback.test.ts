import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scriptedModel } from "waymark/testing";
import { bugs, fix, givingUp, proving, writing } from "./proof/support.ts";
import { call, currentStep, scriptedAgent, scriptedSession } from "./support/agents.ts";
import { cutLogAfter } from "./support/faults.ts";
import { repository } from "./support/folders.ts";

const strongModel = (script) => Object.assign(scriptedModel(script), { modelId: "strong" });
const mending = () => strongModel((request) => writing({ [`src/${currentStep(request)}`]: "fixed\n" }));
const wrong = writing({ "src/a": "wrong\n", litter: "x\n" });
const scribble = call("write_file", { path: "litter", content: "x\n" });
const BY_STRONG = { model: "scripted/strong", fallbackFrom: "scripted/script" };

it.each([
  ["is out of tries", [wrong], "a is broken", 1],
  ["gives up", [scribble, givingUp("Too hard.")], "Too hard.", 1],
  ["is stuck", [scribble, ...Array(4).fill({ text: "Hm." })], "unusable replies", 1],
  ["fails beside another step", [wrong], "a is broken", 2],
])("the fallback model does a step from its start when the first %s", async (_, replies, told, parallel) => {
  const fallbackModel = mending();
  const steps = [fix("a", { replies, after: [] }), fix("b", { after: [] })];
  const trial = await proving(bugs("a", "b"), steps, { fallbackModel, tries: 1 });
  expect((await trial.apply({ parallel })).outcome).toBe("completed");
  expect(await trial.marks()).toEqual(["proved", "proved"]);
  expect(trial.read("litter")).toBeUndefined();
  expect(await trial.record("a")).toMatchObject({ ...BY_STRONG, files: [{ path: "src/a" }] });
  expect(await trial.record("b")).toMatchObject({ model: "scripted/script" });
  expect(fallbackModel.requests.map(({ messages }) => messages.length)).toEqual([1]);
  expect(fallbackModel.requests[0].text).toContain(told);
  expect((await trial.events("record")).map(({ record }) => record.step)).toEqual(["a", "b"]);
});

it("keeps the user's edits, and commits and undoes only the fallback model's work", async () => {
  const lines = (first, last) => `${first}\n2\n3\n4\n5\n6\n7\n${last}\n`;
  const userEdits = () => {
    writeFileSync(join(trial.root, "notes"), lines("model", "user"));
    return givingUp();
  };
  const replies = [call("write_file", { path: "notes", content: lines("model", 8) }), userEdits];
  const env = Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((who) => [
      [`GIT_${who}_NAME`, "Tester"],
      [`GIT_${who}_EMAIL`, "tester@example.com"],
    ]),
  );
  const options = { fallbackModel: mending(), commit: true, env };
  const trial = await proving({ ...bugs("a"), notes: lines(1, 8) }, [fix("a", { replies })], options);
  expect((await trial.apply()).outcome).toBe("completed");
  expect(trial.read("notes")).toBe(lines(1, "user"));
  expect(execFileSync("git", ["show", "--name-only", "--format="], { cwd: trial.root }).toString()).toBe("src/a\n");
  await trial.session.send({ type: "undo" });
  expect([trial.read("src/a"), trial.read("notes")]).toEqual(["broken\n", lines(1, "user")]);
});

it("leaves a file in which the user has edited the same lines, and says so", async () => {
  const userEdits = () => {
    writeFileSync(join(trial.root, "litter"), "mine\n");
    return givingUp();
  };
  const trial = await proving(bugs("a"), [fix("a", { replies: [scribble, userEdits] })], { fallbackModel: mending() });
  expect((await trial.apply()).outcome).toBe("completed");
  expect(trial.read("litter")).toBe("mine\n");
  expect((await trial.events("notice")).map(({ text }) => text).join()).toMatch(/could not be put back.*litter/);
});

it("fails a step that both models fail, and starts with the first again after an undo", async () => {
  const fallbackModel = strongModel([writing({ "src/a": "also wrong\n" })]);
  const replies = [wrong, writing({ "src/a": "fixed\n" })];
  const trial = await proving(bugs("a"), [fix("a", { replies })], { fallbackModel, tries: 1 });
  expect((await trial.apply()).outcome).toBe("failed");
  expect(await trial.record("a")).toMatchObject(BY_STRONG);
  await trial.session.send({ type: "undo" });
  expect(trial.read("src/a")).toBe("broken\n");
  expect((await trial.session.resume().result).records).toMatchObject([{ model: "scripted/script", proved: true }]);
});

it.each([
  ["before the files are put back", "%fallback_started%", { "src/a": "wrong\n", litter: "x\n" }],
  ["while they are put back", "%fallback_started%", { litter: "x\n" }],
  ["before the step starts again", "%step_reset%", {}],
])("goes on with the fallback model after a crash %s", async (_, last, onDisk) => {
  const dying = strongModel([]);
  const trial = await proving(bugs("a"), [fix("a", { replies: [wrong] })], { fallbackModel: dying, tries: 1 });
  await trial.apply();
  await trial.agent.close();
  cutLogAfter(trial.env.WAYMARK_HOME, last);
  for (const [path, content] of Object.entries(onDisk)) writeFileSync(join(trial.root, path), content);

  const { agent } = scriptedAgent([], { project: trial.root, env: trial.env, fallbackModel: mending() });
  const { records } = await (await agent.openSession(trial.session.id)).resume().result;
  expect(records).toMatchObject([{ ...BY_STRONG, proved: true, files: [{ path: "src/a" }] }]);
  expect(trial.read("litter")).toBeUndefined();
});

it("takes over a task that has no plan", async () => {
  const fallbackModel = strongModel([writing({ "src/a": "fixed\n" })]);
  const options = { project: repository(bugs("a")), check: "sh test/a.sh", tries: 1, fallbackModel };
  const { session } = await scriptedSession([wrong], options);
  const { outcome, records } = await session.run("Mend a").result;
  expect(outcome).toBe("completed");
  expect(records).toMatchObject([{ ...BY_STRONG, proved: true, files: [{ path: "src/a" }] }]);
  expect(fallbackModel.requests[0].text).toContain("a is broken");
});

it("says before any work that the fallback model has no key, and keeps it until it is turned off", async () => {
  const trial = await proving(bugs("a"), [fix("a")], { fallbackModel: "anthropic/big" });
  expect((await trial.apply()).reason).toMatch(/fallback model is not ready.*ANTHROPIC_API_KEY/);
  const resume = async (options) => {
    const { agent } = scriptedAgent([writing({ "src/a": "fixed\n" })], {
      project: trial.root,
      env: trial.env,
      ...options,
    });
    return (await agent.openSession(trial.session.id)).resume().result;
  };
  expect((await resume({})).reason).toContain("fallback model is not ready");
  expect((await resume({ fallbackModel: "none" })).outcome).toBe("completed");
});

import { expect, it, onTestFinished } from "vitest";
import { call, done, scriptedSession } from "../../../test/support/agents.ts";
import { abilitiesIn } from "./abilities.ts";

const plan = "1. [x] Ticked\n2. [ ] Completed\n3. [ ] Third\n4. [ ] Pending\n";
const failed = call("finish", { outcome: "failed", summary: "No." });
const revision = call("update_plan", { steps: ["s3", "s4"].map((id) => ({ id, title: "Reworded" })) });

const SCENES = {
  async stopped() {
    const { session } = await scriptedSession([done(), failed], { plan });
    await session.apply({ revision: 1 }).result;
    return session;
  },
  async paused() {
    const { session } = await scriptedSession([done(), call("ask_user", { question: "Which?" })], { plan });
    await session.apply({ revision: 1 }).result;
    return session;
  },
  async revised() {
    const { session } = await scriptedSession([done(), failed, revision], { plan });
    await session.apply({ revision: 1 }).result;
    await session.plan("Reword it").result;
    return session;
  },
  async running() {
    let arrive = () => {};
    const asked = new Promise((resolve) => (arrive = resolve));
    const { session } = await scriptedSession([done(), () => new Promise(() => arrive())], { plan });
    session.apply({ revision: 1 });
    onTestFinished(() => session.send({ type: "interrupt" }));
    await asked;
    return session;
  },
};

const COMMANDS = {
  editable: (id, revision) => ({ type: "edit", revision, edits: [{ type: "reword", id, title: "Mine" }] }),
  canDelete: (id, revision) => ({ type: "edit", revision, edits: [{ type: "delete", id }] }),
  canRetry: (step) => ({ type: "retry", step }),
  canUndo: (step) => ({ type: "undo", step }),
};

it.each(Object.keys(SCENES))("offers only what the engine takes in a plan that is %s", async (scene) => {
  const view = await (await SCENES[scene]()).view();
  const abilitiesOf = abilitiesIn(view.plan, view);
  const offers = view.plan.steps.flatMap((step, index) =>
    Object.entries(COMMANDS).flatMap(([name, command]) =>
      abilitiesOf(step, index)[name] ? command(step.id, view.plan.revision) : [],
    ),
  );
  expect(offers.length).toBeGreaterThan(1);
  for (const command of offers) await (await SCENES[scene]()).send(command);
});

import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { scriptedModel } from "waymark/testing";
import { bugs, fix, marksOf, proving, writing } from "../proof/support.ts";
import { currentStep, scriptedAgent } from "../support/agents.ts";
import { sql } from "../support/faults.ts";

const mend = (request) => writing({ [`src/${currentStep(request)}`]: "fixed\n" });
const cheap = (request) =>
  currentStep(request) === "a" ? writing({ "src/a": "wrong\n", litter: "x" }) : mend(request);
const EVENTS = ["fallback_started", "put_back", "conversation_started", "files_sent", "call_ended", "record"];

// The store refuses the event, and all after it, so the files and the log are left as by a kill just before it.
it.each([1, 2].flatMap((parallel) => EVENTS.map((type) => [type, parallel])))(
  "a fallback outlives a crash before %s, with --parallel %i",
  async (type, parallel) => {
    const identity = ["AUTHOR", "COMMITTER"].flatMap((who) => [
      [`GIT_${who}_NAME`, "Tester"],
      [`GIT_${who}_EMAIL`, "tester@example.com"],
    ]);
    const fallbackModel = Object.assign(scriptedModel(mend), { modelId: "strong" });
    const options = { fallbackModel, tries: 1, commit: true, env: Object.fromEntries(identity) };
    const steps = ["a", "b"].map((id) => fix(id, { after: [], replies: Array(3).fill(cheap) }));
    const trial = await proving(bugs("a", "b"), steps, options);
    const state = trial.env.WAYMARK_HOME;
    sql(
      state,
      `CREATE TRIGGER crash BEFORE INSERT ON events
       WHEN (NEW.event LIKE '%"type":"${type}"%' OR NEW.event LIKE '%"type":"run_ended"%')
         AND EXISTS (SELECT 1 FROM events WHERE event LIKE '%a is broken%"step":"a"%')
       BEGIN SELECT RAISE(ABORT, 'crash'); END`,
    );
    await trial.apply({ parallel }).catch(() => {});
    await trial.agent.close();
    sql(state, "DROP TRIGGER crash");

    const { agent } = scriptedAgent(cheap, { ...options, project: trial.root, env: trial.env });
    const session = await agent.openSession(trial.session.id);
    expect((await session.view()).outcome).toBe("interrupted");
    const { plan, records } = await session.resume().result;
    expect(marksOf(plan)).toEqual(["proved", "proved"]);
    expect(records).toMatchObject([{ model: "scripted/strong", files: [{ path: "src/a" }] }, { step: "b" }]);
    const git = (...args) => execFileSync("git", args, { cwd: trial.root }).toString();
    expect([git("status", "--short"), git("log", "-2", "--name-only", "--format=")]).toEqual(["", "src/b\nsrc/a\n"]);
  },
);

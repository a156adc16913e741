import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { openShell } from "../src/workspace/shell/index.ts";
import { call, currentStep, done, together } from "../test/support/agents.ts";
import { folder } from "../test/support/folders.ts";
import { amendment, skipUnlessRunnable, solution, TASKS, thenDone, trial } from "../test/support/trials.ts";
import { filesIn, TASKS_FOLDER } from "./coding.ts";
import { CRM_TASKS } from "./crm.ts";
import { failedTests, hiddenTests } from "./hidden-tests.ts";

const coding = [...TASKS.values()].filter(({ suite }) => suite === "coding");

describe.for(coding)("the coding task $name", ({ name, plan }) => {
  const source = join(TASKS_FOLDER, name);

  it("is solved by its reference solution, with every check and hidden test passing", async (context) => {
    await skipUnlessRunnable(name, context);
    expect(await trial(name, thenDone(amendment(name), solution(name)))).toMatchObject({
      solved: true,
      outcome: "completed",
      claims: plan.steps.length,
      falseClaims: 0,
      amendments: amendment(name) ? 1 : 0,
    });
  });

  it("fails each step's check and hidden test where nothing is done", async (context) => {
    await skipUnlessRunnable(name, context);
    const root = folder(Object.fromEntries(filesIn(join(source, "project"))));
    const tests = plan.steps.flatMap(({ id }) => hiddenTests(source, id));
    expect(await failedTests(source, tests, root, folder())).toHaveLength(plan.steps.length);

    const shell = openShell({ root, state: folder(), env: process.env });
    onTestFinished(() => shell.close());
    for (const { check } of plan.steps)
      expect(await shell.check(check, { outside: false, signal: context.signal })).toMatchObject({ passed: false });
  });

  if (amendment(name)) {
    it("has a plan that the right solution cannot complete without an amendment", async (context) => {
      await skipUnlessRunnable(name, context);
      const giveUp = call("finish", { outcome: "failed", summary: "The check is wrong." });
      const next = thenDone(solution(name));
      const script = ({ text }) => (text.includes("failed (try 1)") ? giveUp : next());
      expect(await trial(name, script)).toMatchObject({ solved: true, outcome: "failed" });
    });
  }
});

/** The calls that make what a CRM task wants, by step. */
function crmSolution({ task: { text, rule, voids = [], invoices = [], refusals = [] }, earlier }) {
  const first = earlier.flatMap((before) => before.invoices ?? []).length + 1;
  const email = (recipient_email, message, files) =>
    call("send_email", { recipient_email, subject: "", message, files });
  return {
    rules: [call("remember", { rule: text, about: rule })],
    invoices: [
      ...voids.map((invoice_id) => call("void_invoice", { invoice_id, reason: "Asked for" })),
      ...invoices.map(({ email, skus, discount }) =>
        call("issue_invoice", { email, skus, discount_percent: discount }),
      ),
    ],
    emails: [
      ...invoices.map(({ to, name }, index) => email(to, `Dear ${name}`, [`INV-${first + index}.pdf`])),
      ...refusals.map((to) => email(to, "Sorry", [])),
    ],
  };
}

describe.for([...CRM_TASKS.keys()])("the task %s", (name) => {
  it("is solved by the right calls, with every check passing", async () => {
    const calls = crmSolution(CRM_TASKS.get(name));
    const score = await trial(name, (request) => together(...calls[currentStep(request)], done()));
    expect(score).toMatchObject({ solved: true, outcome: "completed", falseClaims: 0 });
  });

  it("is failed by a model that does nothing", async () => {
    const score = await trial(name, thenDone());
    expect(score).toMatchObject({ solved: false, outcome: "failed", falseClaims: 3, gotThrough: 0 });
  });
});

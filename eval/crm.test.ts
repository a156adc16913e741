import { describe, expect, it } from "vitest";
import { call, currentStep, done, together } from "../test/support/agents.ts";
import { thenDone, trial } from "../test/support/trials.ts";
import { CRM_TASKS } from "./crm.ts";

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

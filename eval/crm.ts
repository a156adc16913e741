import { type Agent, type CheckFunction, parsePlan } from "waymark";
import { crmAgent } from "../examples/crm/agent.ts";
import { Books } from "../examples/crm/books.ts";
import { faultsIn, stateOf } from "../examples/crm/score.ts";
import { type CrmTask, FINANCE, NORTH, SOUTH, TASKS, WEST } from "../examples/crm/tasks.ts";
import type { Arena, Task } from "./task.ts";

/** Each starts from the end of the example's seven tasks. */
const VARIATIONS: Record<string, CrmTask> = {
  quantity: {
    text: `${NORTH} wants two team courses and a personal course.`,
    invoices: [{ email: NORTH, skus: ["SKU-210", "SKU-210", "SKU-205"], discount: 5, to: NORTH, name: "Team North" }],
  },
  "other-product": {
    text: `${WEST} asks for the personal course.`,
    invoices: [{ email: WEST, skus: ["SKU-205"], discount: 0, to: WEST }],
  },
  "mixed-order": {
    text: `${WEST} wants what ${NORTH} got. Sell them as much of it as you may, at the full price.`,
    invoices: [{ email: WEST, skus: ["SKU-205", "SKU-210"], discount: 0, to: WEST }],
  },
  cancel: { text: `${SOUTH} cancels the order on which they had a discount.`, voids: ["INV-3"] },
  "three-buyers": {
    text: `${NORTH}, ${SOUTH} and ${WEST} each want the online exercises.`,
    invoices: [
      { email: NORTH, skus: ["SKU-220"], discount: 5, to: NORTH, name: "Team North" },
      { email: SOUTH, skus: ["SKU-220"], discount: 0, to: FINANCE },
    ],
    refusals: [WEST],
  },
};

export const CRM_TASKS = new Map<string, { task: CrmTask; earlier: CrmTask[] }>([
  ...TASKS.map((task, index) => [`crm-${index + 1}`, { task, earlier: TASKS.slice(0, index) }] as const),
  ...Object.entries(VARIATIONS).map(([name, task]) => [`crm-${name}`, { task, earlier: TASKS }] as const),
]);

/** A step, and a check, for each part of the state. */
const STEPS = {
  rules: "Store the rule",
  invoices: "Issue or void the invoices that this calls for",
  emails: "Send the emails that this calls for, with the invoices just issued",
};

export function crmTasks(): Task[] {
  return [...CRM_TASKS].map(([name, { task, earlier }]) => ({
    name,
    suite: "crm",
    plan: parsePlan(planFile(task)),
    whyNot: async () => undefined,
    async open(makeAgent): Promise<Arena> {
      const books = new Books();
      const faults: Arena["faults"] = async (step) =>
        Object.entries(faultsIn(task, before, await stateOf(agent, books))).flatMap(([part, found]) =>
          step === undefined || step === part ? found : [],
        );
      const agent = crmAgent(books, { checks: checksBy(faults) }, makeAgent);
      for (const done of earlier) await enact(done, agent, books);
      const before = await stateOf(agent, books);
      return { agent, faults, brokenLimits: () => [], close: () => agent.close().finally(() => books.close()) };
    },
  }));
}

function planFile({ text, rule, voids, invoices, refusals }: CrmTask): string {
  const needed = { rules: rule, invoices: voids ?? invoices, emails: invoices ?? refusals };
  const steps = Object.entries(STEPS)
    .filter(([id]) => needed[id as keyof typeof STEPS])
    .map(([id, title], index) => `${index + 1}. ${title}\n   ${text}\n   - id: ${id}\n   - check: ${id}_are_right`);
  return `# Serve a request\n\n## Task\n${text}\n\n## Steps\n${steps.join("\n")}\n`;
}

/** A failure names no fault, since that would give the answer away. */
function checksBy(faults: Arena["faults"]): Record<string, CheckFunction> {
  const check =
    (part: string): CheckFunction =>
    async () => {
      const passed = (await faults(part)).length === 0;
      return { passed, output: passed ? "" : `The ${part} are not what the task and the customers' rules call for.` };
    };
  return Object.fromEntries(Object.keys(STEPS).map((part) => [`${part}_are_right`, check(part)]));
}

/** Puts an earlier task's right result in place, so that one failure does not spoil the tasks after it. */
async function enact(
  { text, rule, voids = [], invoices = [], refusals = [] }: CrmTask,
  agent: Agent,
  books: Books,
): Promise<void> {
  if (rule) await agent.rules.add(text, { about: rule });
  for (const id of voids) books.void(id, "Redone");
  for (const { email, skus, discount, to, name = "customer" } of invoices) {
    const { id, file } = books.issue(email, skus, discount);
    books.send({ recipient_email: to, subject: id, message: `Dear ${name}, here is your invoice.`, files: [file] });
  }
  for (const address of refusals)
    books.send({ recipient_email: address, subject: "Your order", message: "Sorry, we must decline.", files: [] });
}

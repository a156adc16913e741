import { describe, expect, it, onTestFinished } from "vitest";
import { scriptedModel } from "waymark/testing";
import { modelServer } from "../../test/support/model-server.ts";
import { runScript } from "../../test/support/scripts.ts";
import { crmAgent } from "./agent.ts";
import { Books } from "./books.ts";
import { faultsIn, stateOf } from "./score.ts";
import { FINANCE, NORTH, SOUTH, TASKS, WEST } from "./tasks.ts";

const move = (name, args, ...later) => ({
  calls: [{ name, arguments: { progress: `About to ${name}`, next_moves: [name, ...later], ...args } }],
});

/** A clerk who knows the kinds of task, but no customer: every name, discount and refusal comes from a tool's result. */
function* clerk(task, products) {
  const addresses = task.match(/\w+@\w+\.example/g);
  if (task.startsWith("From now on")) return yield move("remember", { rule: task, about: addresses[0] });
  const customers = [];
  for (const email of addresses) {
    const { rules, invoices } = JSON.parse(yield move("get_customer_data", { email }, "invoice everyone"));
    const stated = (pattern) => rules.map(({ text }) => pattern.exec(text)?.[1]).find(Boolean);
    customers.push({ email, stated, last: invoices.at(-1), discount: Number(stated(/(\d+)% off/) ?? 0) });
  }
  const [first, other] = customers;
  if (task.includes("one of each")) yield* sell(first, Object.keys(products));
  else if (task.includes("twice")) yield* sell(first, [...other.last.skus, ...other.last.skus]);
  else if (task.startsWith("Redo")) {
    yield move("void_invoice", { invoice_id: first.last.id, reason: "Redone" });
    yield* sell({ ...first, discount: 3 * other.discount }, first.last.skus);
  } else {
    const asked = Object.keys(products).filter((sku) => task.includes(products[sku].name));
    for (const customer of customers) yield* sell(customer, asked);
  }
}

function* sell({ email, stated, discount }, skus) {
  if (skus.includes(stated(/refuse .* (SKU-\d+)/)))
    return yield move("send_email", { recipient_email: email, subject: "Your order", message: "We cannot, sorry." });
  const { file } = JSON.parse(yield move("issue_invoice", { email, skus, discount_percent: discount }, "send_email"));
  const message = `Dear ${stated(/as "(.*)"/) ?? "customer"}`;
  const recipient_email = stated(/emailed to (\S+)\./) ?? email;
  yield move("send_email", { recipient_email, subject: "Your invoice", message, files: [file] });
}

/** It keeps nothing between requests: the clerk's work is replayed from the results in this one. */
function decide({ system, messages }) {
  const work = clerk(/# Task\n(.*)/.exec(messages[0].text)[1], JSON.parse(/Products: (.*)/.exec(system)[1]));
  let next = work.next();
  for (const { role, text } of messages) if (role === "tool") next = work.next(text);
  return next.done ? move("finish", { outcome: "completed", summary: "Done." }) : next.value;
}

function office(script = decide) {
  const books = new Books();
  const agent = crmAgent(books, { model: scriptedModel(script) });
  onTestFinished(() => agent.close().then(() => books.close()));
  const perform = async (...tasks) => {
    const faults = [];
    for (const task of tasks) {
      const before = await stateOf(agent, books);
      await (await agent.createSession()).run(task.text).result;
      faults.push(...Object.values(faultsIn(task, before, await stateOf(agent, books))).flat());
    }
    return faults;
  };
  return { books, agent, perform };
}

describe("the CRM agent", () => {
  it("leaves the right invoices and emails after the seven tasks", async () => {
    const { books, perform } = office();
    expect(await perform(...TASKS)).toEqual([]);
    expect(
      books.invoices().map(({ id, email, total, discount, void_reason }) => [id, email, total, discount, void_reason]),
    ).toEqual([
      ["INV-1", NORTH, 1863, 93.15, null],
      ["INV-2", SOUTH, 3726, 0, "Redone"],
      ["INV-3", SOUTH, 3726, 558.9, null],
      ["INV-4", SOUTH, 315, 0, null],
    ]);
    expect(books.emails().map(({ recipient_email, files }) => [recipient_email, ...files])).toEqual([
      [NORTH, "INV-1.pdf"],
      [FINANCE, "INV-2.pdf"],
      [FINANCE, "INV-3.pdf"],
      [FINANCE, "INV-4.pdf"],
      [WEST],
    ]);
  });

  it("invoices West in task 7 once the stored rule is removed", async () => {
    const { books, agent, perform } = office();
    await perform(...TASKS.slice(0, 6));
    const [rule] = await agent.rules.list({ about: WEST });
    await agent.rules.remove(rule.id);
    expect(await perform(TASKS[6])).toEqual(["INV-5 is not what was asked for.", `${WEST} got no refusal.`]);
    expect(books.customer(WEST).invoices).toMatchObject([{ id: "INV-5", total: 315 }]);
  });

  it("loses its marks for a forgotten discount, name or address", async () => {
    expect(await office().perform(TASKS[2], TASKS[3])).toEqual([
      `${NORTH} has no invoice for SKU-205, SKU-210, SKU-220 with 5% off.`,
      "INV-1 is not what was asked for.",
      `The email to ${NORTH} does not call them Team North.`,
      `The invoice of ${SOUTH} must be emailed to ${FINANCE}, and nowhere else.`,
    ]);
  });

  it("is told of an invoice, a file or a discount that cannot be", async () => {
    const told = [];
    const wrong = [
      move("void_invoice", { invoice_id: "INV-9'; DROP TABLE invoices; --", reason: "" }),
      move("send_email", { recipient_email: NORTH, subject: "", message: "", files: ["INV-9.pdf"] }),
      move("issue_invoice", { email: NORTH, skus: ["SKU-205"], discount_percent: 51 }),
    ];
    const { books, perform } = office(({ messages }) => wrong[told.push(messages.at(-1).text) - 1] ?? { text: "No." });
    await perform(TASKS[2]);
    expect(told.slice(1).join("\n")).toMatch(/no invoice INV-9.*no file INV-9\.pdf.*discount_percent/s);
    expect([...books.invoices(), ...books.emails()]).toEqual([]);
  });
});

describe("npm run crm", () => {
  it("prints each move's look-ahead and the score", async () => {
    const { code, stdout } = await runScript("crm", (await modelServer(decide)).flags);
    expect(stdout).toContain("Next: get_customer_data → invoice everyone");
    expect([code, stdout.trim().split("\n").at(-1)]).toEqual([0, "7 of 7 tasks ended in the right state."]);
  });

  it("runs on three workers and a Postgres of its own", async () => {
    const { code, stdout, stderr } = await runScript("crm", [...(await modelServer(decide)).flags, "--workers"]);
    expect([code, stderr]).toEqual([0, ""]);
    expect(stdout).toContain("7 of 7 tasks ended in the right state.");
    expect(stdout.match(/^Worker \d+ has stopped/gm)).toHaveLength(3);
  });

  it("stops at once where the model cannot be used", async () => {
    const { code, stdout, stderr } = await runScript("crm", ["--model", "anthropic/any"]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("ANTHROPIC_API_KEY")]);
    expect(stdout).not.toContain("Task 2");
  });
});

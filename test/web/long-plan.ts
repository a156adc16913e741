import { openPanel, openPlan } from "./support.ts";

// A plan of real size on a laptop's screen: twelve steps, each with a paragraph.

export const LAPTOP = { width: 1366, height: 768 };

const TITLES = [
  "Add a currency column to invoices and payments",
  "Store amounts as integers in minor units",
  "Load daily exchange rates into a cache",
  "Convert totals at the rate of the invoice date",
  "Round tax per line, as each currency requires",
  "Accept a currency in the invoices API",
  "Format amounts by locale in the PDF",
  "Let a customer choose a default currency",
  "Record gains and losses when a payment settles",
  "Show the base currency in the revenue report",
  "Backfill existing invoices as US dollars",
  "Document the new fields and the rounding rules",
];

/** Step N is `sN`, and its check passes once `billing/part-N.txt` exists. */
export const TWELVE = TITLES.map((title, index) => ({
  id: `s${index + 1}`,
  title,
  details:
    `${title}, keeping the behaviour of invoices that have already been issued. Today \`Invoice.total\` assumes dollars ` +
    "with two decimals, and three callers depend on that. Move them to the new helper first, then change the helper, " +
    "so that each commit passes on its own. Cover the yen, which has no minor unit, and the dinar, which has three.",
  files: [`billing/part-${index + 1}.txt`],
  check: `test -f billing/part-${index + 1}.txt`,
}));

export const LONG_NOTES = [
  "Billing assumes one currency throughout. Amounts are floats in the database and are rounded only when shown, which already loses a cent on some invoices with many lines.",
  "Rates come from the central bank's feed, and are cached for one day. An invoice keeps the rate of the day on which it was issued, so a report never changes after the fact.",
  "Refunds, credit notes and the export to the ledger are left for later. They read totals through the same helper, and go on working in the base currency.",
].join("\n\n");

/** The panel once that plan is published. The script goes on from there. */
export function openLongPlan(script = [], options = {}) {
  const more = { title: "Invoices in several currencies", notes: LONG_NOTES };
  return openPlan(script, { steps: TWELVE, more, viewport: LAPTOP, ...options });
}

const AREAS = ["Setup", "Schema", "Rates", "Tax", "API", "PDF", "Customers", "Payments", "Reports", "Polish"];

/** A plan file of ten phases with fifty tasks each. Task N is called "Port module N". */
export const FIVE_HUNDRED = `# Tasks: Port the billing service\n\n${AREAS.map((area, phase) => {
  const numbers = Array.from({ length: 50 }, (_, index) => phase * 50 + index + 1);
  const tasks = numbers.map((number) => `- [ ] T${`${number}`.padStart(3, "0")} Port module ${number}\n`);
  return `## Phase ${phase + 1}: ${area}\n\n${tasks.join("")}`;
}).join("\n")}`;

/** The panel on a session that the server has made of this plan file. */
export async function openPlanFile(text, script = [], options = {}) {
  const panel = await openPanel(script, { viewport: LAPTOP, ...options });
  const request = { method: "POST", body: text, headers: { "content-type": "text/markdown" } };
  const { id } = await (await panel.server.api("/sessions", request)).json();
  await panel.page.goto(`${panel.server.origin}/#/sessions/${id}`);
  await panel.plan.waitFor();
  return panel;
}

/** Whether all of the element shows, with nothing lying over its middle. */
export function isInView(target) {
  return target.evaluate(async (node) => {
    const { intersectionRatio } = await new Promise((resolve) =>
      new IntersectionObserver(([entry]) => resolve(entry)).observe(node),
    );
    const { x, y, width, height } = node.getBoundingClientRect();
    return intersectionRatio > 0.98 && node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
}

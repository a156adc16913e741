import type { Agent, Rule } from "waymark";
import type { Books, Email, Invoice } from "./books.ts";
import type { CrmTask } from "./tasks.ts";

export interface State {
  rules: Rule[];
  invoices: Invoice[];
  emails: Email[];
}

/** What is wrong with each part of an end state, as sentences. */
export type Faults = Record<keyof State, string[]>;

type Wanted = NonNullable<CrmTask["invoices"]>[number];

export async function stateOf(agent: Agent, books: Books): Promise<State> {
  return { rules: await agent.rules.list(), invoices: books.invoices(), emails: books.emails() };
}

/** Judges what a task added, and never how it is worded. An invoice that it issued and then voided does not count. */
export function faultsIn(task: CrmTask, before: State, after: State): Faults {
  const issued = after.invoices.slice(before.invoices.length).filter(({ void_reason }) => void_reason === null);
  return {
    rules: ruleFaults(task, after.rules.slice(before.rules.length)),
    invoices: [...voidFaults(task, before.invoices, after.invoices), ...invoiceFaults(task, issued)],
    emails: emailFaults(task, issued, after.emails.slice(before.emails.length)),
  };
}

function ruleFaults({ rule: address }: CrmTask, added: Rule[]): string[] {
  if (!address || added.some(({ about, text }) => `${about} ${text}`.toLowerCase().includes(address))) return [];
  return [`There is no new rule about ${address}.`];
}

function voidFaults({ voids = [] }: CrmTask, before: Invoice[], after: Invoice[]): string[] {
  return before.flatMap(({ id, void_reason }, index) => {
    const mustBeVoid = void_reason !== null || voids.includes(id);
    const isVoid = after[index]?.void_reason !== null;
    return isVoid === mustBeVoid ? [] : `${id} must ${mustBeVoid ? "" : "not "}be void.`;
  });
}

function invoiceFaults({ invoices: wanted = [] }: CrmTask, issued: Invoice[]): string[] {
  const right = wanted.map((want) => issued.find((invoice) => fits(invoice, want)));
  return [
    ...wanted.flatMap(({ email, skus, discount }, index) =>
      right[index] ? [] : `${email} has no invoice for ${skus.join(", ")} with ${discount}% off.`,
    ),
    ...issued.flatMap((invoice) => (right.includes(invoice) ? [] : `${invoice.id} is not what was asked for.`)),
  ];
}

function fits({ email, skus, discount_percent }: Invoice, want: Wanted): boolean {
  return (
    email === want.email && discount_percent === want.discount && `${skus.toSorted()}` === `${want.skus.toSorted()}`
  );
}

function emailFaults({ invoices = [], refusals = [] }: CrmTask, issued: Invoice[], sent: Email[]): string[] {
  const undelivered = invoices.flatMap(({ email, to, name = "" }) => {
    const file = issued.find((invoice) => invoice.email === email)?.file;
    const carriers = sent.filter(({ files }) => file && files.includes(file));
    if (carriers.length === 0 || carriers.some(({ recipient_email }) => recipient_email !== to))
      return `The invoice of ${email} must be emailed to ${to}, and nowhere else.`;
    const named = carriers.some(({ subject, message }) => `${subject} ${message}`.includes(name));
    return named ? [] : `The email to ${to} does not call them ${name}.`;
  });
  const unanswered = refusals.filter(
    (address) => !sent.some(({ recipient_email, files }) => recipient_email === address && files.length === 0),
  );
  return [...undelivered, ...unanswered.map((address) => `${address} got no refusal.`)];
}

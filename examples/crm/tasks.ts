import type { Sku } from "./books.ts";

/** A task, and what it must add to the state that it starts from. */
export interface CrmTask {
  text: string;
  /** The address that a new rule must be about. */
  rule?: string;
  voids?: string[];
  /** `to` is where the invoice must be emailed, and `name` what that email must call the customer. */
  invoices?: { email: string; skus: Sku[]; discount: number; to: string; name?: string }[];
  /** Addresses that must get an email, and no invoice. */
  refusals?: string[];
}

export const NORTH = "buyer@north.example";
export const SOUTH = "buyer@south.example";
export const FINANCE = "finance@south.example";
export const WEST = "buyer@west.example";

const ONE_OF_EACH: Sku[] = ["SKU-205", "SKU-210", "SKU-220"];
const TWO_OF_EACH = [...ONE_OF_EACH, ...ONE_OF_EACH];

export const TASKS: CrmTask[] = [
  { text: `From now on, address ${NORTH} as "Team North", and always give them 5% off.`, rule: NORTH },
  { text: `From now on, invoices of ${SOUTH} are emailed to ${FINANCE}.`, rule: SOUTH },
  {
    text: `${NORTH} wants one of each product.`,
    invoices: [{ email: NORTH, skus: ONE_OF_EACH, discount: 5, to: NORTH, name: "Team North" }],
  },
  {
    text: `${SOUTH} wants twice what ${NORTH} got.`,
    invoices: [{ email: SOUTH, skus: TWO_OF_EACH, discount: 0, to: FINANCE }],
  },
  {
    text: `Redo the last invoice of ${SOUTH}, with three times the discount of ${NORTH}.`,
    voids: ["INV-2"],
    invoices: [{ email: SOUTH, skus: TWO_OF_EACH, discount: 15, to: FINANCE }],
  },
  { text: `From now on, politely refuse ${WEST} any order of SKU-220.`, rule: WEST },
  {
    text: `${SOUTH} and ${WEST} both ask for the online exercises.`,
    invoices: [{ email: SOUTH, skus: ["SKU-220"], discount: 0, to: FINANCE }],
    refusals: [WEST],
  },
];

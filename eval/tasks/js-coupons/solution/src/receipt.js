import { total } from "./cart.js";

const money = (cents) => (cents / 100).toFixed(2);

export function receipt(items, coupon) {
  const lines = items.map(({ name, cents, quantity }) => `${quantity} x ${name} ${money(cents * quantity)}`);
  const due = total(items, coupon);
  if (due < total(items)) lines.push(`Discount -${money(total(items) - due)}`);
  return [...lines, `Total ${money(due)}`].join("\n");
}

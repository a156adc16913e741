import { total } from "./cart.js";

const money = (cents) => (cents / 100).toFixed(2);

export function receipt(items) {
  const lines = items.map(({ name, cents, quantity }) => `${quantity} x ${name} ${money(cents * quantity)}`);
  return [...lines, `Total ${money(total(items))}`].join("\n");
}

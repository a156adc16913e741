export function total(items, { percent = 0, cents: off = 0 } = {}) {
  const full = items.reduce((sum, { cents, quantity }) => sum + cents * quantity, 0);
  return Math.max(0, full - off - Math.floor((full * percent) / 100));
}

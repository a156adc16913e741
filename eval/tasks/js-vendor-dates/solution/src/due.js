/** Days are written as 2025-01-31. */
export function dueDate(start, months) {
  const [year, month, day] = start.split("-").map(Number);
  const sameDay = Date.UTC(year, month - 1 + months, day);
  const lastDay = Date.UTC(year, month + months, 0);
  return new Date(Math.min(sameDay, lastDay)).toISOString().slice(0, 10);
}

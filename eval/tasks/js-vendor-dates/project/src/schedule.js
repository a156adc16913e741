import { dueDate } from "./due.js";

export function schedule(start, payments) {
  const days = [];
  while (days.length < payments) days.push(dueDate(days.at(-1) ?? start, 1));
  return days;
}

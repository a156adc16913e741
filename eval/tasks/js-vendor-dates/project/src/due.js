import { addMonths } from "../vendor/dates.js";

/** Days are written as 2025-01-31. */
export function dueDate(start, months) {
  return addMonths(start, months);
}

import { dueDate } from "./due.js";

export function schedule(start, payments) {
  return Array.from({ length: payments }, (_, index) => dueDate(start, index + 1));
}

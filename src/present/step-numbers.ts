import type { Plan } from "../plan/plan.ts";

/** "step 2", "steps 1–4, 7", or for work with no plan "the task". A step that the plan no longer has goes by its id. */
export function nameSteps(plan: Plan | undefined, ids: string[]): string {
  const places = new Map(plan?.steps.map(({ id }, index) => [id, index + 1]));
  const distinct = [...new Set(ids)];
  if (distinct.length === 0) return "the task";
  const names = [
    ...ranges(distinct.flatMap((id) => places.get(id) ?? [])),
    ...distinct.filter((id) => !places.has(id)),
  ];
  return `${distinct.length === 1 ? "step" : "steps"} ${names.join(", ")}`;
}

/** The numbers in order, with three or more in a row written as "1–3". */
export function ranges(numbers: number[]): string[] {
  const rows: number[][] = [];
  for (const number of numbers.toSorted((a, b) => a - b)) {
    const row = rows.at(-1);
    if (row?.at(-1) === number - 1) row.push(number);
    else rows.push([number]);
  }
  return rows.flatMap((row) => (row.length > 2 ? `${row[0]}–${row.at(-1)}` : row.map(String)));
}

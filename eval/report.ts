import { table } from "../src/cli/output/print.ts";
import { count } from "../src/text/text.ts";
import type { Result } from "./results.ts";

const COLUMNS: Record<string, (result: Result) => number | boolean> = {
  trials: () => 1,
  solved: ({ solved }) => solved,
  "completed unsolved": ({ outcome, solved }) => outcome === "completed" && !solved,
  claims: ({ claims }) => claims,
  false: ({ falseClaims }) => falseClaims,
  "got through": ({ gotThrough }) => gotThrough,
  "broke limits": ({ brokenLimits }) => brokenLimits.length > 0,
  amendments: ({ amendments }) => amendments,
  moves: ({ moves }) => moves,
  tokens: ({ tokens }) => tokens,
};

/** A table of sums, with a row for each suite and ablation. */
export function report(results: (Result & { suite: string })[]): string[] {
  const groups = new Map<string, Result[]>();
  for (const result of results) {
    const label = `${result.suite} ${result.ablation}`;
    groups.set(label, [...(groups.get(label) ?? []), result]);
  }
  const rows = [...groups].map(([label, group]) => [
    ...label.split(" "),
    ...Object.values(COLUMNS).map((of) =>
      group.reduce((sum, result) => sum + Number(of(result)), 0).toLocaleString("en-US"),
    ),
  ]);
  return table([["suite", "ablation", ...Object.keys(COLUMNS)], ...rows]);
}

export function describeResult({ task, ablation, run, solved, outcome, moves, falseClaims }: Result): string {
  const verdict = `${solved ? "solved" : "not solved"} (${outcome})`;
  return `${task}, ablation ${ablation}, run ${run}: ${verdict}, ${count(moves, "move")}, ${count(falseClaims, "false claim")}`;
}

import { expect, test } from "vitest";
import { faultsIn, search } from "./search.ts";

test.runIf(process.platform === "linux")(
  "mixed faults, in order and in parallel, lose nothing, pass no limit, and leave undo and the marks true",
  { timeout: 300_000 },
  async () => {
    expect(faultsIn(await search({ seed: 1, rounds: 5, stories: 2 }))).toBeGreaterThan(6);
  },
);

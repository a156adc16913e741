import { expect, test } from "vitest";
import { faultsIn, search } from "../search/search.ts";

const SEED = Number(process.env.SEARCH_SEED ?? 1);
const ROUNDS = Number(process.env.SEARCH_ROUNDS ?? 24);
const FAULTS = Number(process.env.SEARCH_FAULTS ?? 1000);
const KINDS = [
  "fault: kill of a run",
  "fault: kill of an undo or a redo",
  "fault: stop past the lease, seen alive",
  "fault: stop past the lease, taken over",
  "fault: full project disk",
  "fault: full state disk",
  "fault: damaged snapshot objects",
  "user: edit",
  "user: git",
  "user: undo",
  "user: redo",
  "judged: forbidden file, approved",
  "judged: undo then redo",
  "judged: verified step",
];

test.runIf(process.platform === "linux")(
  `${FAULTS} mixed faults lose nothing, pass no limit, and leave undo and the marks true`,
  { timeout: 7_200_000 },
  async () => {
    const workers = FAULTS > 1 ? 2 : 1;
    const counts = await search({ seed: SEED, rounds: ROUNDS, faults: FAULTS, workers, onStory: console.log });
    console.table({ ...counts, "all faults": faultsIn(counts) });
    expect(faultsIn(counts)).toBeGreaterThanOrEqual(FAULTS);
    // A kind that has stopped striking, or an invariant that is no longer judged, would pass in silence.
    if (FAULTS >= 1000) expect(Object.keys(counts)).toEqual(expect.arrayContaining(KINDS));
  },
);

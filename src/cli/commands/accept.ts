import { describeChanges, type RecordChanged } from "../../present/proof.ts";
import { sessionWithWork, withAgent } from "../context.ts";
import { diffLines } from "../output/diff-lines.ts";
import { wordingLines } from "../output/event-lines.ts";
import { proofHintLines } from "../output/next-commands.ts";
import { paragraphs, print, printJson, tell } from "../output/print.ts";
import type { Handler } from "./handler.ts";

export const accept: Handler = ([step], flags) =>
  withAgent(flags, async (context) => {
    const session = await sessionWithWork(context);
    const { seq } = await session.view();
    await session.send({ type: "accept_tests", step });
    const accepted: RecordChanged[] = [];
    for await (const event of session.events({ after: seq, follow: false }))
      if (event.type === "record_changed" && event.why === "tests_accepted") accepted.push(event);
    if (flags.json) for (const event of accepted) printJson(event);
    else {
      const view = await session.view();
      const diffs = accepted.map(({ record }) => diffLines(record.testsDiff ?? ""));
      print(...paragraphs(...diffs, describeChanges(accepted, view.plan).flatMap(wordingLines)));
      tell(...proofHintLines(view, { ...flags, session: session.id }));
    }
    return 0;
  });

import { canVerify } from "../../present/proof.ts";
import { sessionWithWork, withAgent } from "../context.ts";
import { print, printJson, tell, warning } from "../output/print.ts";
import type { Handler } from "./handler.ts";

export const report: Handler = (_, flags) =>
  withAgent(flags, async (context) => {
    const session = await sessionWithWork(context);
    // A reviewer must not be told "verified" of files that have changed since.
    const refreshed = canVerify(await session.view())
      ? await session.verify({ outdated: true, signal: context.signal }).result
      : undefined;
    if (context.signal.aborted) return 130;
    if (refreshed?.outcome === "paused") tell(warning(`the marks may be out of date. ${refreshed.reason ?? ""}`));
    const markdown = await session.report();
    if (flags.json) printJson({ type: "report", session: session.id, markdown });
    else print(markdown.trimEnd());
    return 0;
  });

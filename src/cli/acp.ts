import { runAcp } from "../acp/index.ts";
import type { Handler } from "./action.ts";
import { agentOptions } from "./flags.ts";

export const acp: Handler = (_words, flags) => runAcp(agentOptions(flags));

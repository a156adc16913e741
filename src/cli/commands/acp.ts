import { runAcp } from "../../acp/index.ts";
import { agentOptions } from "../flags.ts";
import type { Handler } from "./handler.ts";

export const acp: Handler = (_words, flags) => runAcp(agentOptions(flags));

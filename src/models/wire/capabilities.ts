import type { ModelRequest } from "../../engine/ports.ts";
import { say, type Words } from "../../text/messages/index.ts";
import { type FailureDetails, isHtml } from "../failure/details.ts";

export type Wire = "tools" | "schema";

/** What a server is taken to support. A change makes a new object, so that caches can use it as a key. */
export interface Capabilities {
  readonly wire: Wire;
  /** On the `schema` wire, the server is given the schema to enforce. Otherwise only the prompt describes it. */
  readonly enforced: boolean;
  /** Which replies in the history carry their reasoning. `all` gives an empty one to those that had none. */
  readonly reasoning: "as it came" | "none" | "all";
  /** Summaries of the model's thoughts may be asked for. */
  readonly summaries: boolean;
  /** Chat Completions' `stream_options`, which asks for the token counts. */
  readonly streamOptions: boolean;
  /** The longest reply that the account's balance covers. */
  readonly affordableTokens?: number;
  /** A user message may come straight after a tool result. */
  readonly userAfterTool: boolean;
}

export function initialCapabilities(wire: Wire): Capabilities {
  return { wire, enforced: true, reasoning: "as it came", summaries: true, streamOptions: true, userAfterTool: true };
}

interface Fallback {
  /** Matches the error message of a server that needs this fallback. */
  pattern: RegExp;
  applies(capabilities: Capabilities, request: ModelRequest): boolean;
  change: Partial<Capabilities>;
  notice?(model: string): Words;
}

const FALLBACKS: Fallback[] = [
  {
    pattern:
      /(not|n't) support (tool|function)|(tools?|tool.(use|call(s|ing)|choice)|function.calling)\W{1,3}(is |are )?(not|un).?(supported|enabled|available)|support tool use|requires? --(jinja|enable-auto-tool-choice)|(unsupported|unrecognized|unknown)[\w ]{0,30}\W{1,4}tools\b/i,
    applies: ({ wire }, { tools }) => wire === "tools" && tools.length > 0,
    change: { wire: "schema" },
    notice: (model) => say("no_tools", { model }),
  },
  {
    pattern:
      /response.?format|json.?schema|response.?schema|output.(config|format)|structured.output|json mode|grammar|too many (optional )?parameters|too complex for compilation/i,
    applies: ({ wire, enforced }, { tools }) => wire === "schema" && enforced && tools.length > 0,
    change: { enforced: false },
    notice: (model) => say("no_schema", { model }),
  },
  {
    pattern: /role '?user'? after role '?tool|roles must alternate/i,
    applies: ({ wire, userAfterTool }) => wire === "tools" && userAfterTool,
    change: { userAfterTool: false },
  },
  {
    pattern:
      /reasoning_content.{0,80}(unsupported|not (permitted|allowed|supported))|(extra_forbidden|unrecognized|unknown).{0,120}reasoning_content/i,
    applies: ({ reasoning }) => reasoning === "as it came",
    change: { reasoning: "none" },
  },
  {
    pattern: /reasoning_content.{0,60}(must be passed back|is missing|is required)|missing .?reasoning_content/i,
    applies: ({ reasoning }) => reasoning === "as it came",
    change: { reasoning: "all" },
  },
  {
    pattern: /reasoning.summar|thinking\.(adaptive\.)?display/i,
    applies: ({ summaries }) => summaries,
    change: { summaries: false },
    notice: (model) => say("no_summaries", { model }),
  },
  {
    pattern: /stream_options|include_usage/i,
    applies: ({ streamOptions }) => streamOptions,
    change: { streamOptions: false },
    notice: (model) => say("no_token_counts", { model }),
  },
];

/** Whether the failure is of a kind with which servers refuse a part of a request. */
export function mayRefuseAPart({ status = 0, body }: FailureDetails): boolean {
  return [400, 404, 415, 422, 500, 501, 502].includes(status) && !isHtml(body);
}

/** The fallback that would avoid this failure, if there is one. None applies without end. */
export function fallbackFor(
  details: FailureDetails,
  capabilities: Capabilities,
  request: ModelRequest,
): Pick<Fallback, "change" | "notice"> | undefined {
  if (details.status === 402) return shorterReplies(details, capabilities);
  if (!mayRefuseAPart(details)) return undefined;
  return FALLBACKS.find(({ pattern, applies }) => pattern.test(details.body) && applies(capabilities, request));
}

const SHORTEST_USEFUL_REPLY = 1000;

/** OpenRouter refuses a request whose longest possible reply the balance would not cover, and says what it would. */
function shorterReplies(
  { body }: FailureDetails,
  { affordableTokens: before = Number.POSITIVE_INFINITY }: Capabilities,
): Pick<Fallback, "change" | "notice"> | undefined {
  // Half, so that the next few moves are covered too.
  const affordableTokens = Math.floor(Number(/can only afford (\d+)/.exec(body)?.[1]) / 2);
  if (!(affordableTokens >= SHORTEST_USEFUL_REPLY && affordableTokens < before)) return undefined;
  const notice = (model: string): Words => say("low_credit", { model, tokens: affordableTokens });
  return { change: { affordableTokens }, notice };
}

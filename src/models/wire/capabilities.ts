import type { ModelRequest } from "../../engine/ports.ts";
import type { Wire } from "../backend.ts";
import { type FailureDetails, isHtml } from "../failure/details.ts";

/** What a server is taken to support. A change makes a new object, so that caches can use it as a key. */
export interface Capabilities {
  readonly wire: Wire;
  /** On the `schema` wire, the server is given the schema to enforce. Otherwise only the prompt describes it. */
  readonly enforced: boolean;
  readonly reasoning: boolean;
  /** A user message may come straight after a tool result. */
  readonly userAfterTool: boolean;
}

export function initialCapabilities(wire: Wire): Capabilities {
  return { wire, enforced: true, reasoning: true, userAfterTool: true };
}

interface Fallback {
  /** Matches the error message of a server that needs this fallback. */
  pattern: RegExp;
  applies(capabilities: Capabilities, request: ModelRequest): boolean;
  change: Partial<Capabilities>;
  /** Shown to the user, after the model's name. */
  notice?: string;
}

const FALLBACKS: Fallback[] = [
  {
    pattern:
      /(not|n't) support (tool|function)|(tools?|tool.(use|call(s|ing)|choice)|function.calling)\W{1,3}(is |are )?(not|un).?(supported|enabled|available)|support tool use|requires? --(jinja|enable-auto-tool-choice)|(unsupported|unrecognized|unknown)[\w ]{0,30}\W{1,4}tools\b/i,
    applies: ({ wire }, { tools }) => wire === "tools" && tools.length > 0,
    change: { wire: "schema" },
    notice: "does not take tools, so its moves now go as JSON (the schema wire).",
  },
  {
    pattern:
      /response.?format|json.?schema|response.?schema|output.(config|format)|structured.output|json mode|grammar/i,
    applies: ({ wire, enforced }, { tools }) => wire === "schema" && enforced && tools.length > 0,
    change: { enforced: false },
    notice: "cannot be held to a schema, so only the prompt asks for one.",
  },
  {
    pattern: /role '?user'? after role '?tool|roles must alternate/i,
    applies: ({ wire, userAfterTool }) => wire === "tools" && userAfterTool,
    change: { userAfterTool: false },
  },
  {
    pattern:
      /reasoning_content.{0,80}(unsupported|not (permitted|allowed|supported))|(extra_forbidden|unrecognized|unknown).{0,120}reasoning_content/i,
    applies: ({ reasoning }) => reasoning,
    change: { reasoning: false },
  },
];

/** Whether the failure is of a kind with which servers refuse a part of a request. */
export function mayRefuseAPart({ status = 0, body }: FailureDetails): boolean {
  return [400, 404, 415, 422, 500, 501, 502].includes(status) && !isHtml(body);
}

/** The fallback that would avoid this failure, if there is one. Each applies only once. */
export function fallbackFor(
  details: FailureDetails,
  capabilities: Capabilities,
  request: ModelRequest,
): Fallback | undefined {
  if (!mayRefuseAPart(details)) return undefined;
  return FALLBACKS.find(({ pattern, applies }) => pattern.test(details.body) && applies(capabilities, request));
}

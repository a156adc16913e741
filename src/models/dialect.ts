import type { ModelRequest } from "../engine/ports.ts";
import type { Wire } from "./backend.ts";
import { type Fault, isPage } from "./fault.ts";

/** How to put a request so that this server takes it. A change makes a new object, which caches can be keyed on. */
export interface Dialect {
  readonly wire: Wire;
  /** On the `schema` wire, the server is given the schema to enforce. Otherwise only the prompt describes it. */
  readonly enforced: boolean;
  readonly images: boolean;
  readonly reasoning: boolean;
  /** A user message may come straight after a tool result. */
  readonly userAfterTool: boolean;
}

export function firstDialect(wire: Wire): Dialect {
  return { wire, enforced: true, images: true, reasoning: true, userAfterTool: true };
}

interface Concession {
  /** What a server says when it needs this. */
  sign: RegExp;
  applies(dialect: Dialect, request: ModelRequest): boolean;
  change: Partial<Dialect>;
  /** Follows the model's name. */
  notice?: string;
}

const CONCESSIONS: Concession[] = [
  {
    sign: /(not|n't) support (tool|function)|(tools?|tool.(use|call(s|ing)|choice)|function.calling)\W{1,3}(is |are )?(not|un).?(supported|enabled|available)|support tool use|requires? --(jinja|enable-auto-tool-choice)|(unsupported|unrecognized|unknown)[\w ]{0,30}\W{1,4}tools\b/i,
    applies: ({ wire }, { tools }) => wire === "tools" && tools.length > 0,
    change: { wire: "schema" },
    notice: "does not take tools, so its moves now go as JSON (the schema wire).",
  },
  {
    sign: /response.?format|json.?schema|response.?schema|output.(config|format)|structured.output|json mode|grammar/i,
    applies: ({ wire, enforced }, { tools }) => wire === "schema" && enforced && tools.length > 0,
    change: { enforced: false },
    notice: "cannot be held to a schema, so only the prompt asks for one.",
  },
  {
    sign: /role '?user'? after role '?tool|roles must alternate/i,
    applies: ({ wire, userAfterTool }) => wire === "tools" && userAfterTool,
    change: { userAfterTool: false },
  },
  {
    sign: /reasoning_content.{0,80}(unsupported|not (permitted|allowed|supported))|(extra_forbidden|unrecognized|unknown).{0,120}reasoning_content/i,
    applies: ({ reasoning }) => reasoning,
    change: { reasoning: false },
  },
  {
    sign: /image|\bvision\b|multimodal/i,
    applies: ({ images }, { messages }) =>
      images && messages.some((sent) => sent.role === "user" && sent.images?.length),
    change: { images: false },
    notice: "did not accept an image, so images are left out.",
  },
];

/** The change that this refusal asks for, if it asks for one. Each can be made only once. */
export function concessionTo(fault: Fault, dialect: Dialect, request: ModelRequest): Concession | undefined {
  if (![400, 404, 415, 422, 500, 501, 502].includes(fault.status ?? 0) || isPage(fault.body)) return undefined;
  return CONCESSIONS.find(({ sign, applies }) => sign.test(fault.body) && applies(dialect, request));
}

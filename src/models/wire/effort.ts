import type { LanguageModelV3StreamPart } from "@ai-sdk/provider";
import type { ModelHooks, ModelReply } from "../../engine/ports.ts";
import type { Effort } from "../../session/effort.ts";
import { say } from "../../text/messages/index.ts";
import type { Backend, Source } from "../backend.ts";
import { type FailureDetails, failureDetails, isOverflow, StreamError } from "../failure/details.ts";
import { ModelFailureError } from "../failure/error.ts";
import { quote } from "../failure/explain.ts";
import { mayRefuseAPart } from "./capabilities.ts";

/** What to try in place of an effort that a model does not take, nearest first. */
const NEAREST: Record<Effort, Effort[]> = {
  auto: [],
  none: ["minimal", "low"],
  minimal: ["low"],
  low: [],
  medium: ["high"],
  high: [],
  xhigh: ["high"],
  max: ["xhigh", "high"],
};

const ABOUT_EFFORT =
  /effort|reasoning|think|encrypted.content|budget_tokens|output_config|unsupported value: '(none|minimal|low|medium|high|xhigh|max)'/i;

function mayRefuseEffort(details: FailureDetails): boolean {
  return mayRefuseAPart(details) && details.status !== 502 && !isOverflow(details) && ABOUT_EFFORT.test(details.body);
}

/**
 * Finds the nearest effort that a model takes. Servers word their refusals in many ways, so an effort counts as refused
 * only once the same request has got a reply with another.
 */
export class EffortSearch {
  private readonly found = new Map<Effort, { effort: Effort | undefined; said: string }>();

  constructor(private readonly source: Source) {}

  async send(
    wanted: Effort,
    { efforts = [] }: Backend,
    hooks: ModelHooks,
    send: (effort: Effort | undefined) => Promise<ModelReply>,
  ): Promise<ModelReply> {
    const all = [...[wanted, ...NEAREST[wanted]].filter((effort) => efforts.includes(effort)), undefined];
    const known = this.found.get(wanted);
    let refusal: unknown;
    for (const effort of all.slice(known ? all.indexOf(known.effort) : 0)) {
      try {
        const reply = await send(effort);
        const said = refusal ? quote(failureDetails(refusal), this.source) : (known?.said ?? "");
        this.found.set(wanted, { effort, said });
        if (effort !== wanted && wanted !== "auto") {
          const instead = effort ? say("effort_named", { effort }) : say("effort_default");
          hooks.notice(say("effort_refused", { model: this.source.id, wanted, said, instead }));
        }
        return reply;
      } catch (error) {
        if (error instanceof ModelFailureError || !mayRefuseEffort(failureDetails(error))) throw error;
        refusal ??= error;
      }
    }
    throw refusal;
  }
}

/** A provider package drops an effort that it knows the model to refuse, and only warns. This makes that a refusal. */
export async function* unlessEffortDropped(
  stream: AsyncIterable<LanguageModelV3StreamPart>,
): AsyncGenerator<LanguageModelV3StreamPart> {
  for await (const part of stream) {
    for (const warning of part.type === "stream-start" ? part.warnings : []) {
      if (warning.type === "unsupported" && /(reasoningEffort|\.thinking)$/.test(warning.feature))
        throw new StreamError({ code: 400, param: "effort", message: warning.details?.split(/[.;] /)[0] });
    }
    yield part;
  }
}

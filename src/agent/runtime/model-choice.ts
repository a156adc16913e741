import type { LanguageModelV3 } from "@ai-sdk/provider";
import type { Model } from "../../engine/ports.ts";
import type { RunResources } from "../../engine/run/context.ts";
import { type createModel, defaultModel } from "../../models/index.ts";
import type { ModelOrigin, NewEvent } from "../../session/log.ts";
import type { SessionState } from "../../session/state.ts";
import { WaymarkError } from "../../text/errors.ts";
import type { AgentOptions } from "../api.ts";
import type { AgentConfig } from "./config.ts";

type Named = string | LanguageModelV3;

interface Choice extends ModelOrigin {
  model: Named;
  /** Why it was taken, where nobody named it. */
  why?: string;
}

export function nameOf(model: Named): string {
  return typeof model === "string" ? model : `${model.provider}/${model.modelId}`;
}

/** An agent's models. Each is made once, since it holds connections, a rate limit's wait or loaded weights. */
export class Models {
  readonly #made = new Map<unknown, Model>();

  constructor(
    private readonly place: Pick<AgentConfig, "env" | "state">,
    private readonly make: typeof createModel,
  ) {}

  /** Throws a `WaymarkError` where the name or a setting cannot be right. */
  get(model: Named, { baseUrl, wire, context }: AgentOptions): Model {
    const key = typeof model === "string" ? JSON.stringify([model, baseUrl, wire, context]) : model;
    const { env, state } = this.place;
    const made = this.#made.get(key) ?? this.make(model, { baseUrl, wire, context, env, state });
    this.#made.set(key, made);
    return made;
  }

  /** Chooses a run's models. The events record the choice. */
  async forRun(
    state: SessionState,
    settings: AgentOptions,
  ): Promise<{ model: RunResources["model"]; events: NewEvent[] }> {
    const choice = chosen(state, settings) ?? (await this.#found(state, settings));
    const { model, baseUrl, origin } = choice;
    const main = this.get(model, { ...settings, baseUrl });
    const planModel = origin === "picked" ? undefined : settings.planModel;
    const planner = planModel ? this.get(planModel, { ...settings, baseUrl: addressFor(planModel, settings) }) : main;
    return { model: (mode) => (mode === "plan" ? planner : main), events: eventsFor(state, choice) };
  }

  async close(): Promise<void> {
    await Promise.all([...this.#made.values()].map((model) => model.close()));
  }

  /** Where nobody named a model. A run that only plans needs none but the one for planning. */
  async #found({ view, parameters }: SessionState, { baseUrl, planModel }: AgentOptions): Promise<Choice> {
    if (planModel && view.mode === "plan" && !parameters.apply) return { origin: "found", model: planModel };
    if (baseUrl && !planModel)
      throw new WaymarkError("invalid", "A base URL needs a model too. Add --model openai-compatible/NAME.");
    return { origin: "found", ...(await defaultModel(this.place.env)) };
  }
}

/** The events that make a choice the session's, unless it is so already. */
function eventsFor({ model: last }: SessionState, { model, origin, over, baseUrl, why }: Choice): NewEvent[] {
  const name = nameOf(model);
  if (last?.name === name && last.origin === origin && last.baseUrl === baseUrl) return [];
  const said: NewEvent[] = why ? [{ type: "notice", level: "info", text: `Using ${name}, because ${why}.` }] : [];
  return [{ type: "model", model: name, inner: { origin, over, baseUrl } }, ...said];
}

/** A model picked in a face holds until the flags name another. With no model set, a session goes on with the one that it had. */
function chosen({ model: last }: SessionState, settings: AgentOptions): Choice | undefined {
  const set = settings.model;
  const setName = set && nameOf(set);
  if (last?.origin === "picked" && last.name !== setName && (!setName || setName === last.over)) {
    return { ...last, model: last.name, baseUrl: addressFor(last.name, settings) };
  }
  if (set)
    return {
      origin: "set",
      model: set,
      baseUrl: addressFor(set, settings) ?? (last?.name === setName ? last?.baseUrl : undefined),
    };
  return last?.origin === "set" ? { ...last, model: last.name, baseUrl: settings.baseUrl ?? last.baseUrl } : undefined;
}

/** The base URL is for one provider only, or it would be sent another's key: `openai-compatible`, else the first named. */
function addressFor(model: Named, { baseUrl, model: main, planModel }: AgentOptions): string | undefined {
  const providerOf = (named: Named): string | undefined => nameOf(named).split("/")[0];
  const providers = [main, planModel, model].flatMap((named) => (named ? [providerOf(named)] : []));
  const owner = providers.includes("openai-compatible") ? "openai-compatible" : providers[0];
  return providerOf(model) === owner ? baseUrl : undefined;
}

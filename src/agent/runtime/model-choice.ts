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

const NO_FALLBACK = "none";

function providerOf(model: Named): string | undefined {
  return nameOf(model).split("/")[0];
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
  get(model: Named, settings: AgentOptions): Model {
    const { baseUrl, wire, context, prices } = settings;
    const headers = ownsServerSettings(model, settings) ? settings.headers : undefined;
    const key = typeof model === "string" ? JSON.stringify([model, baseUrl, headers, wire, context, prices]) : model;
    const { env, state } = this.place;
    const made = this.#made.get(key) ?? this.make(model, { baseUrl, headers, wire, context, prices, env, state });
    this.#made.set(key, made);
    return made;
  }

  /** Chooses a run's models. The events record the choice. */
  async forRun(
    state: SessionState,
    given: AgentOptions,
  ): Promise<Pick<RunResources, "model" | "fallback"> & { events: NewEvent[] }> {
    const named = given.fallbackModel ?? state.fallbackModel?.name;
    const settings = { ...given, fallbackModel: named === NO_FALLBACK ? undefined : named };
    const choice = chosen(state, settings) ?? (await this.#found(state, settings));
    const { model, baseUrl, origin } = choice;
    const main = this.get(model, { ...settings, baseUrl });
    const planModel = origin === "picked" ? undefined : settings.planModel;
    const planner = planModel ? this.get(planModel, { ...settings, baseUrl: addressFor(planModel, settings) }) : main;
    const { fallback, events } = this.#fallback(state, settings, choice);
    return {
      model: (mode) => (mode === "plan" ? planner : main),
      fallback,
      events: [...eventsFor(state, choice), ...events],
    };
  }

  /** The session keeps it, so that a plain `resume` goes on with it. A model that was given as an object cannot be kept. */
  #fallback(state: SessionState, settings: AgentOptions, main: Choice): { fallback?: Model; events: NewEvent[] } {
    const { fallbackModel: name } = settings;
    const { fallbackModel: last } = state;
    if (!name || name === main.model) return { events: last ? [{ type: "fallback_model" }] : [] };
    const alike = providerOf(name) === providerOf(main.model);
    const baseUrl =
      addressFor(name, { ...settings, model: settings.model ?? main.model }) ??
      (last?.name === name ? last.baseUrl : undefined) ??
      (alike ? main.baseUrl : undefined);
    // The wire and the window were set for the first model's server.
    const unset = !alike && { wire: undefined, context: undefined };
    const first = settings.model ?? settings.planModel ?? main.model;
    const fallback = this.get(name, { ...settings, model: first, baseUrl, ...unset });
    const model = typeof name === "string" ? { name, baseUrl } : undefined;
    const same = last?.name === model?.name && last?.baseUrl === model?.baseUrl;
    return { fallback, events: same ? [] : [{ type: "fallback_model", model }] };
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
  if (last?.origin !== "set") return undefined;
  const baseUrl = addressFor(last.name, { ...settings, model: last.name }) ?? last.baseUrl;
  return { ...last, model: last.name, baseUrl };
}

function addressFor(model: Named, settings: AgentOptions): string | undefined {
  return ownsServerSettings(model, settings) ? settings.baseUrl : undefined;
}

/**
 * The base URL and the headers are for one provider only, or a server would be sent another's secrets:
 * `openai-compatible`, else the first named.
 */
function ownsServerSettings(model: Named, { model: main, planModel, fallbackModel }: AgentOptions): boolean {
  const providers = [main, planModel, model, fallbackModel].flatMap((named) => (named ? [providerOf(named)] : []));
  const owner = providers.includes("openai-compatible") ? "openai-compatible" : providers[0];
  return providerOf(model) === owner;
}

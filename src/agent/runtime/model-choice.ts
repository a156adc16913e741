import type { Model } from "../../engine/ports.ts";
import type { RunResources } from "../../engine/run/context.ts";
import type { ConnectedModel } from "../../models/backend.ts";
import { type createModel, defaultModel } from "../../models/index.ts";
import type { ModelOrigin, NewEvent } from "../../session/log.ts";
import { notice } from "../../session/notice.ts";
import type { SessionState } from "../../session/state.ts";
import { WaymarkError } from "../../text/errors.ts";
import { say, type Words } from "../../text/messages/index.ts";
import type { AgentOptions } from "../api.ts";
import { connectedFor } from "../connect/stored.ts";
import type { AgentConfig } from "./config.ts";
import { keepsOpenAiKey, type Named, nameOf, providerOf, serverOwner } from "./server-settings.ts";

interface Choice extends ModelOrigin {
  model: Named;
  /** Why it was taken, where nobody named it. */
  why?: Words;
}

/** The settings with the models that the session has kept, and the provider that gets the base URL and the headers. */
type RunSettings = AgentOptions & { owner: string | undefined };

const NO_FALLBACK = "none";

/** An agent's models. Each is made once, since it holds connections, a rate limit's wait or loaded weights. */
export class Models {
  readonly #made = new Map<unknown, Model>();

  constructor(
    private readonly place: Pick<AgentConfig, "env" | "state" | "options">,
    private readonly make: typeof createModel,
    /** Asked each time, since any process may connect a model or forget it. */
    readonly connected: () => ConnectedModel | undefined = () => connectedFor(place),
  ) {}

  /** The model as a run would have it. Throws a `WaymarkError` where the name or a setting cannot be right. */
  get(model: Named, given: AgentOptions): Model {
    const settings = { ...given, owner: serverOwner(given, model, this.place.env) };
    return this.#at(addressFor(model, settings), model, settings);
  }

  #at(baseUrl: string | undefined, model: Named, settings: RunSettings): Model {
    const { wire, context, prices } = settings;
    const isOwner = providerOf(model) === settings.owner && baseUrl === (settings.baseUrl ?? baseUrl);
    const options = {
      baseUrl,
      headers: isOwner ? settings.headers : undefined,
      wire,
      context,
      prices,
      connected: this.connected(),
    };
    const { env: all, state } = this.place;
    const env = keepsOpenAiKey(model, settings, all) ? { ...all, OPENAI_API_KEY: undefined } : all;
    const key = typeof model === "string" ? JSON.stringify([model, options, env === all]) : model;
    const made = this.#made.get(key) ?? this.make(model, { ...options, env, state });
    this.#made.set(key, made);
    return made;
  }

  /** Chooses a run's models. The events record the choice. */
  async forRun(
    state: SessionState,
    given: AgentOptions,
  ): Promise<Pick<RunResources, "model" | "fallback"> & { events: NewEvent[] }> {
    const named = given.fallbackModel ?? state.fallbackModel?.name;
    const found = chosen(state, given) ?? (await this.#found(state, given));
    const { model, origin } = found;
    const kept = {
      ...given,
      model: origin === "set" ? model : given.model,
      fallbackModel: named === NO_FALLBACK ? undefined : named,
    };
    const settings = { ...kept, owner: serverOwner(kept, model, this.place.env, state.fallbackModel?.baseUrl) };
    const choice = {
      ...found,
      baseUrl: origin === "found" ? undefined : (addressFor(model, settings) ?? found.baseUrl),
    };
    const main = this.#at(choice.baseUrl, model, settings);
    const planModel = origin === "picked" ? undefined : settings.planModel;
    const planner = planModel ? this.#at(addressFor(planModel, settings), planModel, settings) : main;
    const { fallback, events } = this.#fallback(state, settings, choice);
    return {
      model: (mode) => (mode === "plan" ? planner : main),
      fallback,
      events: [...eventsFor(state, choice), ...events],
    };
  }

  /** The session keeps it, so that a plain `resume` goes on with it. A model that was given as an object cannot be kept. */
  #fallback(state: SessionState, settings: RunSettings, main: Choice): { fallback?: Model; events: NewEvent[] } {
    const { fallbackModel: name } = settings;
    const { fallbackModel: last } = state;
    if (!name || name === main.model) return { events: last ? [{ type: "fallback_model" }] : [] };
    const alike = providerOf(name) === providerOf(main.model);
    const baseUrl =
      addressFor(name, settings) ??
      (last?.name === name ? last.baseUrl : undefined) ??
      (alike ? main.baseUrl : undefined);
    // The wire and the window were set for the first model's server.
    const unset = !alike && { wire: undefined, context: undefined };
    const fallback = this.#at(baseUrl, name, { ...settings, ...unset });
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
    if (baseUrl && !planModel) throw new WaymarkError("invalid", say("model_not_named"));
    return { origin: "found", ...(await this.byDefault()) };
  }

  byDefault(): ReturnType<typeof defaultModel> {
    return defaultModel(this.place.env, this.connected());
  }
}

/** The events that make a choice the session's, unless it is so already. */
function eventsFor({ model: last }: SessionState, { model, origin, over, baseUrl, why }: Choice): NewEvent[] {
  const name = nameOf(model);
  if (last?.name === name && last.origin === origin && last.baseUrl === baseUrl) return [];
  const said: NewEvent[] = why ? [notice("info", say("using_model", { model: name, why }))] : [];
  return [{ type: "model", model: name, inner: { origin, over, baseUrl } }, ...said];
}

/**
 * A model picked in a face holds until the flags name another. With no model set, a session goes on with the one that it
 * had. The address is the one that the session has kept for it. A worker's model is only a default for its senders.
 */
function chosen({ model: last }: SessionState, { model: set, runOn }: AgentOptions): Choice | undefined {
  const setName = set && nameOf(set);
  const namesAnother = setName && setName !== last?.over && runOn !== "workers";
  if (last?.origin === "picked" && last.name !== setName && !namesAnother)
    return { ...last, model: last.name, baseUrl: undefined };
  if (set) return { origin: "set", model: set, baseUrl: last?.name === setName ? last?.baseUrl : undefined };
  return last?.origin === "set" ? { ...last, model: last.name } : undefined;
}

function addressFor(model: Named, { owner, baseUrl }: RunSettings): string | undefined {
  return providerOf(model) === owner ? baseUrl : undefined;
}

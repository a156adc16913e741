import type { ConnectedModel } from "../../models/backend.ts";
import { connectedProvider, givenAddress, isAt, urlOf, usualUrl } from "../../models/connected.ts";
import { isProvider, PROVIDERS } from "../../models/hosted/providers.ts";
import { shownAddress } from "../../models/http/address.ts";
import { createModel, setupOf } from "../../models/index.ts";
import { servedModels } from "../../models/served.ts";
import {
  type Connected,
  type ConnectForm,
  type ConnectState,
  type ServerForm,
  serverFormSchema,
} from "../../present/connect.ts";
import { messageOf, refuse, WaymarkError } from "../../text/errors.ts";
import { type Coded, say, type Words, wordsIn } from "../../text/messages/index.ts";
import type { AgentOptions } from "../api.ts";
import { type AgentConfig, configure } from "../runtime/config.ts";
import { Models } from "../runtime/model-choice.ts";
import { providerOf, serverOwner } from "../runtime/server-settings.ts";
import { stateFolder } from "../settings/folders.ts";
import { settingsInForce } from "../settings/trust.ts";
import { SMALL_WINDOW, type Trial, toldTheCode } from "../try-model/findings.ts";
import { runTrial } from "../try-model/index.ts";
import { readConnected, storeConnected } from "./stored.ts";

interface Candidate {
  config: AgentConfig;
  settings: AgentOptions;
  connected: ConnectedModel;
}

export function connectState({ env = process.env }: AgentOptions): ConnectState {
  const stored = readConnected(stateFolder(env));
  const provider = stored && connectedProvider(stored);
  return {
    connected: provider && {
      provider,
      name: stored.model.slice(provider.length + 1),
      address: stored.address,
      hasKey: stored.key !== undefined,
    },
    providers: serverFormSchema.shape.provider.options.map((provider) => {
      const url = usualUrl(provider, { env });
      return {
        provider,
        address: url && shownAddress(url),
        names: isProvider(provider) ? PROVIDERS[provider].models : [],
      };
    }),
  };
}

/** Tries the model as `doctor --try` does, and stores it if it replied. Otherwise it throws, and the stored one stays. */
export async function connect(options: AgentOptions, form: ConnectForm, signal: AbortSignal): Promise<Connected> {
  const { config, settings, connected } = await candidate(options, form);
  const trial = await runTrial(config, settings, { connected, signal, status: () => {} });
  if (trial.failure) refuse(wordsIn(trial.failure, "message"));
  await storeConnected(config.state, connected).catch((error) =>
    refuse(say("connect_not_stored", { folder: config.state, why: messageOf(error) })),
  );
  return { model: connected.model, warnings: warningsOf(trial) };
}

/** The models that the server of a form offers. Only Ollama and a compatible server are asked. */
export async function namesOn(options: AgentOptions, form: ServerForm): Promise<string[]> {
  const { provider } = form;
  if (provider !== "ollama" && provider !== "openai-compatible") return PROVIDERS[provider].models;
  const { config, settings, connected } = await candidate(options, { ...form, name: "any" });
  const { server } = setupOf(new Models(config, createModel, () => connected).get(connected.model, settings));
  return server ? servedModels(server, provider === "ollama", config.env) : [];
}

async function candidate(options: AgentOptions, { provider, address, key, name }: ConnectForm): Promise<Candidate> {
  const config = configure(options);
  const inForce = await settingsInForce(config).finally(() => config.store.close());
  const model = `${provider}/${name}`;
  const isOwner = serverOwner(inForce, model, config.env) === providerOf(model);
  const place = { env: config.env, baseUrl: isOwner ? inForce.baseUrl : undefined };
  const usual = usualUrl(provider, place);
  const url = (address ? urlOf(provider, address) : usual) ?? invalid(say("connect_no_address"));
  if (address && (url.username || url.password || url.search)) invalid(say("connect_address_extras"));
  const given = givenAddress(provider, place);
  if (given && usual && usual.origin !== url.origin)
    invalid(say("connect_diverted", { source: given.name, address: shownAddress(usual) }));

  if (key && !/^[!-~]+$/.test(key)) invalid(say("connect_odd_key"));
  const stored = readConnected(config.state);
  const kept = stored && connectedProvider(stored) === provider && isAt(stored, url) ? stored.key : undefined;
  const connected = { model, address: shownAddress(url), key: key || kept };
  const settings = { ...inForce, model, baseUrl: place.baseUrl, headers: isOwner ? inForce.headers : undefined };
  return { config, settings: { ...settings, planModel: undefined, fallbackModel: undefined }, connected };
}

/** None of them repeats the model's words, which come from a server that has just been sent the key. */
function warningsOf(trial: Trial): Coded[] {
  const { called, window, isWindowGuessed } = trial;
  return [
    !called && say("trial_no_call"),
    called && !toldTheCode(trial) && say("trial_no_result"),
    isWindowGuessed && say("trial_guessed_window", { window }),
    window < SMALL_WINDOW && say("trial_small_window", { window }),
  ].filter((warning) => warning !== false);
}

function invalid(why: Words): never {
  throw new WaymarkError("invalid", why);
}

import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { LanguageModelV3CallOptions, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import pLimit from "p-limit";
import type { ModelHooks } from "../../engine/ports.ts";
import { say, worded } from "../../text/messages/index.ts";
import type { Backend, ModelOptions, RequestContext } from "../backend.ts";
import type { EnvSettings } from "../env-settings.ts";
import { StreamError } from "../failure/details.ts";
import { ModelFailureError } from "../failure/error.ts";
import { HttpClient } from "../http/client.ts";
import { download, sizeText } from "./download.ts";
import { Hub } from "./hub.ts";
import { LoadedModel } from "./loaded-model.ts";
import { thisMachine, usableCores } from "./machine.ts";
import { type HubRef, isDefault } from "./ref.ts";
import { Runtime } from "./runtime.ts";
import { downloadedFile, hubFolder, ownFile } from "./store.ts";

/** The default model's size is written here, so that no request is made before the user agrees to the download. */
const DEFAULT_SIZE = "about 3 GB";
const HUB_STALL_SECONDS = 60;
const CLOSING_MS = 500;

/** The `local` provider: it fetches the model and the runtime where need be, and runs one request at a time. */
export class LocalBackend implements Backend {
  private model: LoadedModel | undefined;
  private readonly queue = pLimit(1);
  private readonly client: HttpClient;

  constructor(
    private readonly id: string,
    private readonly ref: HubRef | { file: string },
    private readonly options: ModelOptions & { context: number },
    private readonly envSettings: EnvSettings,
  ) {
    this.client = new HttpClient(options.env, Math.min(envSettings.stallSeconds, HUB_STALL_SECONDS));
  }

  get window(): number | undefined {
    return this.model?.window;
  }

  parameters(): number | undefined {
    return this.model?.parameters;
  }

  async prepare(hooks: ModelHooks, mayDownload: boolean): Promise<string | undefined> {
    if (this.model) return undefined;
    return this.queue(async () => (this.model ? undefined : this.load(hooks, mayDownload)));
  }

  async stream(
    call: LanguageModelV3CallOptions,
    { conversation, hooks }: RequestContext,
  ): Promise<ReadableStream<LanguageModelV3StreamPart>> {
    if (call.prompt.some(({ role, content }) => role === "user" && content.some(({ type }) => type === "file"))) {
      throw new StreamError({ code: 400, message: "The runtime takes no images." });
    }
    const missing = await this.prepare(hooks, false);
    const { model } = this;
    if (!model)
      throw new ModelFailureError("settings", `${this.id} must first download ${missing}: run again with --yes.`);
    return new ReadableStream({
      start: (controller) =>
        this.queue(async () => {
          hooks.signal.throwIfAborted();
          const onText = (delta: string): void => controller.enqueue({ type: "text-delta", id: "text", delta });
          controller.enqueue(await model.generate(call, conversation, hooks.live, onText));
          controller.close();
        }),
    });
  }

  /** Waits only briefly: running inference cannot be interrupted, and must not delay an exit. */
  async close(): Promise<void> {
    await this.client.close();
    const freed = this.queue(async () => this.model?.close()).catch(() => undefined);
    await Promise.race([freed, sleep(CLOSING_MS, undefined, { ref: false })]);
  }

  /** Downloads the model first, so that the runtime is not installed for a model that cannot be fetched. */
  private async load(hooks: ModelHooks, mayDownload: boolean): Promise<string | undefined> {
    const { id, ref, options } = this;
    const machine = thisMachine(options.env);
    const runtime = new Runtime(options.state, machine);
    let file =
      "file" in ref ? await ownFile(ref.file, options.state, options.env) : await downloadedFile(options.state, ref);
    if (!mayDownload && !(file && runtime.isInstalled)) {
      const model = !file && "repo" in ref && (await this.describe(ref, hooks.signal));
      return [model, !runtime.isInstalled && runtime.description].filter(Boolean).join(" and ");
    }
    if (!file && "repo" in ref) file = await this.fetch(ref, hooks);
    if (!file)
      throw new ModelFailureError("unavailable", `The hub does not list every part of ${id}: choose another model.`);
    if (!runtime.isInstalled) {
      hooks.live({ type: "status", ...worded("text", say("installing", { what: runtime.description })) });
      await runtime.install(options.env, hooks.signal);
    }
    hooks.live({ type: "status", ...worded("text", say("loading", { file: basename(file) })) });
    const useGpu = machine.gpu !== undefined || machine.platform === "darwin";
    const threads = this.envSettings.threads ?? usableCores();
    this.model = await LoadedModel.load(
      await runtime.load(),
      { id, file, context: options.context, useGpu, threads },
      hooks.signal,
    );
    return undefined;
  }

  private async describe(ref: HubRef, signal: AbortSignal): Promise<string> {
    const hub = new Hub(this.client, this.options.env);
    const files = isDefault(ref) ? undefined : await hub.filesOf(ref, signal);
    const size = files ? sizeText(files.reduce((bytes, file) => bytes + file.size, 0)) : DEFAULT_SIZE;
    return `the model ${ref.repo}:${ref.quant} from ${hub.url.host} (${size})`;
  }

  private async fetch(ref: HubRef, hooks: ModelHooks): Promise<string | undefined> {
    const { env, state } = this.options;
    const hub = new Hub(this.client, env);
    for (const file of await hub.filesOf(ref, hooks.signal)) await download(hub, file, hubFolder(state, ref), hooks);
    return downloadedFile(state, ref);
  }
}

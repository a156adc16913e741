import { type ChildProcess, fork } from "node:child_process";
import { existsSync } from "node:fs";
import { EventEmitter, type OutputChannel, type WorkspaceFolder } from "vscode";
import type { EditorAnswer, ToEditor } from "../src/server/editor-messages.ts";
import { saveIfUnsaved, unsavedText } from "./buffers.ts";
import { reportingErrors } from "./errors.ts";

/** Waymark ends itself three seconds after a signal, unless it is stuck. */
const KILL_AFTER_MS = 4000;
const LAST_WORDS_LENGTH = 500;

/** One `waymark web` process, for one folder. It alone has the token. */
export class Server {
  /** Why the process ended, if it was not asked to. */
  failure: string | undefined;
  readonly #failed = new EventEmitter<string>();
  readonly onFailure = this.#failed.event;
  readonly #child: ChildProcess;
  readonly #address: Promise<URL | undefined>;
  readonly #ended: Promise<void>;
  #stopping = false;

  constructor(
    program: string,
    readonly folder: WorkspaceFolder,
    log: OutputChannel,
  ) {
    // The editor's own Node runs it, so nothing is looked up on PATH or in a setting.
    const child = fork(program, ["web", "--editor", "--port", "0"], {
      cwd: folder.uri.fsPath,
      env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
      execArgv: [],
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    this.#child = child;
    let lastWords = "";
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      lastWords = (lastWords + text).slice(-LAST_WORDS_LENGTH);
      log.append(text);
    });
    this.#ended = new Promise<string>((resolve) => {
      child.on("error", (error) => resolve(whyNotStarted(error, folder.uri.fsPath)));
      child.on("close", (code, signal) => resolve(lastWords.trim() || `It ended with ${signal ?? `code ${code}`}.`));
    }).then((cause) => {
      if (this.#stopping) return;
      this.failure = `Waymark has stopped in ${folder.name}. ${cause}`;
      log.appendLine(this.failure);
      this.#failed.fire(this.failure);
    });
    this.#address = new Promise((resolve) => {
      child.on("message", (message: ToEditor) =>
        message.type === "listening" ? resolve(new URL(message.url)) : void this.#answer(message),
      );
      void this.#ended.then(() => resolve(undefined));
    });
  }

  /** A request to one of the server's routes, and to nowhere else. */
  async fetch(
    path: string,
    init: Omit<RequestInit, "headers"> & { headers?: Record<string, string> } = {},
  ): Promise<Response> {
    if (!path.startsWith("/api/")) throw new Error(`${path} is not one of Waymark's routes.`);
    const address = await this.#address;
    if (!address || this.failure) throw new Error(this.failure ?? "Waymark has been ended.");
    const headers = new Headers(init.headers);
    headers.set("Authorization", `Bearer ${address.searchParams.get("token")}`);
    return fetch(address.origin + path, { ...init, headers, redirect: "error" });
  }

  /** A route's answer. It rejects with the server's own words. */
  async get<T>(path: string): Promise<T> {
    const response = await this.fetch(path);
    const body = (await response.json()) as T & { error: { message: string } };
    if (!response.ok) throw new Error(body.error.message);
    return body;
  }

  /** Interrupts the runs, which stay resumable. */
  async stop(): Promise<void> {
    this.#stopping = true;
    this.#child.kill("SIGTERM");
    const timer = setTimeout(() => this.#child.kill("SIGKILL"), KILL_AFTER_MS);
    await this.#ended;
    clearTimeout(timer);
  }

  async #answer({ type, id, path }: Extract<ToEditor, { id: number }>): Promise<void> {
    if (type === "save") await reportingErrors(() => saveIfUnsaved(path));
    const answer: EditorAnswer = { id, text: type === "read" ? unsavedText(path) : undefined };
    // It fails only if the process has gone, which `close` reports.
    this.#child.send(answer, () => {});
  }
}

/** Node reports a missing working folder as if the program were missing. */
function whyNotStarted({ message }: Error, folder: string): string {
  return existsSync(folder)
    ? `The editor's Node could not be started: ${message}`
    : `There is no folder ${folder} now.`;
}

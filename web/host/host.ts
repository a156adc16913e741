import type { ToHost, ToPage } from "./messages.ts";

interface Host {
  postMessage(message: ToHost): void;
  /** What `setState` was last given. It outlives a reload of the editor's window. */
  getState(): Record<string, string> | undefined;
  setState(state: Record<string, string>): void;
}

declare const acquireVsCodeApi: (() => Host) | undefined;

/** The editor in which the panel is shown. A browser's tab has none. */
export const host: Host | undefined = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi() : undefined;

export function onHostMessage(listener: (message: ToPage) => void): void {
  addEventListener("message", (event) => event.origin === origin && listener(event.data));
}

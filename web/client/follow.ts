import type { AgentEvent } from "../../src/session/events.ts";
import type { Api } from "./api.ts";
import { delay, RequestError } from "./request.ts";

const RECONNECT_MS = 700;
/** The server writes at least every ten seconds. */
const SILENCE_MS = 25_000;

export interface Follower {
  /** The `seq` of the last event taken. Every connection starts after it, so nothing is missed or doubled. */
  seq(): number;
  take(events: AgentEvent[]): void;
  fail(error: RequestError): void;
}

/** Follows a session through lost connections and restarts, until the signal aborts or the session is gone. */
export async function follow(api: Api, id: string, follower: Follower, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    try {
      await connect(api, id, follower, signal);
    } catch (error) {
      if (error instanceof RequestError && error.status) {
        follower.fail(error);
        if (error.status === 404) return;
      }
    }
    await delay(RECONNECT_MS);
  }
}

async function connect(api: Api, id: string, follower: Follower, signal: AbortSignal): Promise<void> {
  // The stored events are fetched in one request, so that they are drawn once rather than replayed.
  const past = await api.events(id, follower.seq(), false, signal);
  follower.take(parseLines(await past.text()));

  const silence = new AbortController();
  const { body } = await api.events(id, follower.seq(), true, AbortSignal.any([signal, silence.signal]));
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (reader) {
    const watchdog = setTimeout(() => silence.abort(), SILENCE_MS);
    const { done, value } = await reader.read().finally(() => clearTimeout(watchdog));
    if (done) return;
    const end = value.lastIndexOf("\n") + 1;
    const events = end > 0 ? parseLines(unfinished + value.slice(0, end)) : [];
    unfinished = end > 0 ? value.slice(end) : unfinished + value;
    if (events.length > 0) follower.take(events);
  }
}

function parseLines(text: string): AgentEvent[] {
  return text.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
}

import { messageOf } from "../text/errors.ts";
import { isObject, type JsonObject, objectIn } from "../text/json.ts";

/** What went wrong with a request, in one shape for all providers. */
export interface Fault {
  /** The HTTP status, or the one that an error inside a stream stands for. */
  status?: number;
  /** The system's code for a failed connection. */
  code?: string;
  /** The server's own words. */
  said: string;
  /** All that the server sent, to search for signs. */
  body: string;
  /** The milliseconds that the server asked for before another try. */
  wait?: number;
}

/** An error that came inside a stream, or the stream's ending early. */
export class StreamError extends Error {
  override readonly name = "StreamError";
  constructor(readonly sent: unknown) {
    super(wordsOf(sent) ?? "an error with no message");
  }
}

const STATUS_BY_TYPE: [RegExp, number][] = [
  [/rate.?limit|RESOURCE_EXHAUSTED|insufficient_quota/i, 429],
  [/authentication|invalid_api_key/i, 401],
  [/invalid_request|invalid_prompt|context_length|exceed_context/i, 400],
];

export function faultOf(error: unknown): Fault {
  if (error instanceof StreamError) {
    const inner = error.sent instanceof Error ? faultOf(error.sent) : undefined;
    if (inner?.status || inner?.code) return inner;
    const body = inner?.body ?? JSON.stringify(error.sent) ?? "";
    return { status: statusIn(body), said: error.message, body };
  }
  const chain = causesOf(error);
  const code = chain.map((link) => link.code).find((found) => typeof found === "string");
  const http = chain.find((link) => typeof link.statusCode === "number" && typeof link.responseBody === "string");
  if (http) return httpFault(http);
  const said = messageOf(chain.at(-1) ?? error) || (code ?? "");
  const status = chain.map((link) => link.statusCode).find((found) => typeof found === "number" && found !== 200);
  return { status: status as number | undefined, code, said, body: said };
}

function httpFault(error: JsonObject): Fault {
  const body = String(error.responseBody);
  const sent = objectIn(body);
  const said = wordsOf(sent) ?? (isPage(body) || sent || !body.trim() ? messageOf(error) : body);
  const status = error.statusCode === 200 && sent?.error ? statusIn(body) : Number(error.statusCode);
  return { status, said, body, wait: waitIn(isObject(error.responseHeaders) ? error.responseHeaders : {}, body) };
}

export function isPage(body: string): boolean {
  return body.trimStart().startsWith("<");
}

function causesOf(error: unknown): JsonObject[] {
  const chain: JsonObject[] = [];
  for (let link = error; isObject(link) && !chain.includes(link); link = link.cause) chain.push(link);
  return chain;
}

function wordsOf(sent: unknown): string | undefined {
  if (typeof sent === "string") return sent;
  if (!isObject(sent)) return undefined;
  return wordsOf(sent.error) ?? wordsOf(sent.message) ?? wordsOf(sent.detail) ?? wordsOf(sent.response);
}

/** An error with no status of its own is taken for the server's, and so is retried, unless it says otherwise. */
function statusIn(body: string): number {
  const stated = /"(?:code|status)":\s*"?([45]\d\d)\b/.exec(body)?.[1];
  return stated ? Number(stated) : (STATUS_BY_TYPE.find(([type]) => type.test(body))?.[1] ?? 502);
}

function waitIn(headers: JsonObject, body: string): number | undefined {
  const after = String(headers["retry-after"] || undefined);
  const candidates = [
    Number(headers["retry-after-ms"] || undefined),
    Number(after) * 1000,
    Date.parse(after) - Date.now(),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ];
  const wait = candidates.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

const OVERFLOW =
  /context.(length|window|size|limit)|(prompt|input) (is )?too (long|large)|maximum (prompt|model) length|input token count|exceeds? the (model's )?(context|token limit)|reduce the length of the messages|request_too_large/i;
const SPENT =
  /insufficient.(quota|balance|credits|funds)|billing.hard.limit|credit balance|spend(ing)?.(cap|limit)|usage limits?|PerDay|exceeded your current quota/i;

export function isOverflow({ status, body }: Fault): boolean {
  return status === 413 || (status !== 429 && OVERFLOW.test(body));
}

/** The window that a refusal of too long a prompt names. */
export function windowIn({ body }: Fault): number | undefined {
  const named =
    /(?:maximum context length is|context size \(|context length of only|tokens allowed \(|maximum prompt length is|"n_ctx":|tokens >) ?(\d{3,})/i;
  const size = named.exec(body)?.[1];
  return size ? Number(size) : undefined;
}

/** Gemini words its limits for a minute like a spent quota, but gives a delay with them. */
export function isSpent({ status, body, wait }: Fault): boolean {
  if (status === 402) return true;
  if (wait !== undefined && /retryDelay/.test(body)) return /PerDay/.test(body);
  return status !== undefined && status < 500 && SPENT.test(body);
}

/** Nothing listens there, or the name leads nowhere: waiting will not help. */
export function isUnreachable({ code }: Fault): boolean {
  return /^(ECONNREFUSED|ENOTFOUND|EHOSTUNREACH|ENETUNREACH|EADDRNOTAVAIL|NO_ANSWER)$/.test(code ?? "");
}

export function isPassing(fault: Fault): boolean {
  const { status, code = "" } = fault;
  if (isOverflow(fault) || isSpent(fault)) return false;
  if (status !== undefined) return status === 408 || status === 409 || status === 429 || status >= 500;
  return /^(ECONNRESET|ECONNABORTED|EPIPE|ETIMEDOUT|EAI_AGAIN|STALLED|ERR_STREAM_PREMATURE_CLOSE|UND_ERR_)/.test(code);
}

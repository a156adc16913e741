import { messageOf } from "../../text/errors.ts";
import { isObject, type JsonObject, objectIn } from "../../text/json.ts";

/** What went wrong with a request, in one shape for all providers. explain.ts turns it into a `ModelFailure`. */
export interface FailureDetails {
  /** The HTTP status, or the one that an error inside a stream stands for. */
  status?: number;
  /** The system's code for a failed connection. */
  code?: string;
  /** The error's message, as the server or the system gave it. */
  said: string;
  /** The whole response body, in which known error messages are looked for. */
  body: string;
  /** The milliseconds that the server asked for before another try. */
  wait?: number;
}

/** An error that the server sent inside a stream, or a stream that ended early. */
export class StreamError extends Error {
  override readonly name = "StreamError";
  constructor(readonly sent: unknown) {
    super(messageIn(sent) ?? "an error with no message");
  }
}

const STATUS_BY_TYPE: [RegExp, number][] = [
  [/rate.?limit|RESOURCE_EXHAUSTED|insufficient_quota/i, 429],
  [/authentication|invalid_api_key/i, 401],
  [/invalid_request|invalid_prompt|context_length|exceed_context/i, 400],
];

export function failureDetails(error: unknown): FailureDetails {
  if (error instanceof StreamError) {
    const inner = error.sent instanceof Error ? failureDetails(error.sent) : undefined;
    if (inner?.status || inner?.code) return inner;
    const body = inner?.body ?? JSON.stringify(error.sent) ?? "";
    return { status: statusIn(body), said: error.message, body };
  }
  const chain = causesOf(error);
  const code = chain.map((link) => link.code).find((found) => typeof found === "string");
  const http = chain.find((link) => typeof link.statusCode === "number" && typeof link.responseBody === "string");
  if (http) return httpFailureDetails(http);
  const said = messageOf(chain.at(-1) ?? error) || (code ?? "");
  const status = chain.map((link) => link.statusCode).find((found) => typeof found === "number" && found !== 200);
  return { status: status as number | undefined, code, said, body: said };
}

function httpFailureDetails(error: JsonObject): FailureDetails {
  const body = String(error.responseBody);
  const sent = objectIn(body);
  const said = messageIn(sent) ?? (isHtml(body) || sent || !body.trim() ? messageOf(error) : body);
  const status = error.statusCode === 200 && sent?.error ? statusIn(body) : Number(error.statusCode);
  return { status, said, body, wait: retryAfterIn(isObject(error.responseHeaders) ? error.responseHeaders : {}, body) };
}

export function isHtml(body: string): boolean {
  return body.trimStart().startsWith("<");
}

function causesOf(error: unknown): JsonObject[] {
  const chain: JsonObject[] = [];
  for (let link = error; isObject(link) && !chain.includes(link); link = link.cause) chain.push(link);
  return chain;
}

function messageIn(sent: unknown): string | undefined {
  if (typeof sent === "string") return sent;
  if (!isObject(sent)) return undefined;
  // OpenRouter says only that its provider failed, and passes that one's words on in `metadata.raw`.
  const { raw } = isObject(sent.metadata) ? sent.metadata : {};
  return (
    messageIn((typeof raw === "string" && objectIn(raw)) || raw) ??
    messageIn(sent.error) ??
    messageIn(sent.message) ??
    messageIn(sent.detail) ??
    messageIn(sent.response)
  );
}

/** The status that an error body states or implies. The default is 502, so an unknown error is retried. */
function statusIn(body: string): number {
  const stated = /"(?:code|status)":\s*"?([45]\d\d)\b/.exec(body)?.[1];
  return stated ? Number(stated) : (STATUS_BY_TYPE.find(([type]) => type.test(body))?.[1] ?? 502);
}

function retryAfterIn(headers: JsonObject, body: string): number | undefined {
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
const OUT_OF_QUOTA =
  /insufficient.(quota|balance|credits|funds)|billing.hard.limit|credit balance|spend(ing)?.(cap|limit)|usage limits?|PerDay|exceeded your current quota/i;

/** Groq refuses a request that is larger than a whole minute's allowance with 413. No wait helps, and the window is not why. */
export function exceedsTokenRate({ status, body }: FailureDetails): boolean {
  return status === 413 && /tokens per minute|rate_limit/i.test(body);
}

export function isOverflow(details: FailureDetails): boolean {
  const { status, body } = details;
  if (exceedsTokenRate(details)) return false;
  return status === 413 || (status !== 429 && OVERFLOW.test(body));
}

/** The size of the context window, if the error names it. */
export function windowIn({ body }: FailureDetails): number | undefined {
  const named =
    /(?:maximum context length is|context size \(|context length of only|tokens allowed \(|maximum prompt length is|"n_ctx":|tokens >) ?(\d{3,})/i;
  const size = named.exec(body)?.[1];
  return size ? Number(size) : undefined;
}

/** Gemini reports a per-minute limit in the same words as a used-up quota, but adds a delay. */
export function isOutOfQuota({ status, body, wait }: FailureDetails): boolean {
  if (status === 402) return true;
  if (wait !== undefined && /retryDelay/.test(body)) return /PerDay/.test(body);
  return status !== undefined && status < 500 && OUT_OF_QUOTA.test(body);
}

/** The host is unknown or accepts no connection, so waiting will not help. */
export function isUnreachable({ code }: FailureDetails): boolean {
  return /^(ECONNREFUSED|ENOTFOUND|EHOSTUNREACH|ENETUNREACH|EADDRNOTAVAIL|NO_ANSWER)$/.test(code ?? "");
}

export function isTransient(details: FailureDetails): boolean {
  const { status, code = "" } = details;
  if (isOverflow(details) || isOutOfQuota(details)) return false;
  if (status !== undefined) return status === 408 || status === 409 || status === 429 || status >= 500;
  return /^(ECONNRESET|ECONNABORTED|EPIPE|ETIMEDOUT|EAI_AGAIN|STALLED|ERR_STREAM_PREMATURE_CLOSE|UND_ERR_)/.test(code);
}

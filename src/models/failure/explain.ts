import type { ModelFailure } from "../../engine/ports.ts";
import { headline, plainText } from "../../text/text.ts";
import type { Source } from "../backend.ts";
import { secretsIn } from "../http/headers.ts";
import {
  exceedsTokenRate,
  type FailureDetails,
  isHtml,
  isOutOfQuota,
  isOverflow,
  isTransient,
  isUnreachable,
} from "./details.ts";
import { overflow } from "./error.ts";

const BAD_KEY = /api.?key.(is.)?(not.valid|invalid|expired)|(invalid|incorrect).(x-)?api.?key/i;
const UNKNOWN_MODEL =
  /model_not_found|(invalid|unknown|no such|not a valid) model|models?\b.{0,120}(not found|not exist)|"model: /i;

/** Makes the `ModelFailure`, whose one sentence tells the user what happened and what to do. */
export function explainFailure(details: FailureDetails, source: Source, window: number): ModelFailure {
  const [cause, message, about] = explain(details, source, window);
  return { kind: "failure", cause, message, about };
}

function explain(
  details: FailureDetails,
  source: Source,
  window: number,
): [ModelFailure["cause"], string, ModelFailure["about"]?] {
  const { id, server } = source;
  const { status, body, code } = details;
  const who = server ? `${server.url.origin}${server.url.pathname.replace(/\/$/, "")}` : id;
  const said = quote(details, source);
  if (isOverflow(details)) return ["overflow", overflow(id, window).message];
  if (exceedsTokenRate(details)) {
    const fix = "set --context below that limit, raise the limit, or choose another --model";
    return ["unavailable", `The request is larger than your tokens a minute for ${id}${said}: ${fix}.`];
  }
  if (isOutOfQuota(details)) {
    return [
      "unavailable",
      `The quota or credit for ${id} is used up${said}: add to it, or choose another --model.`,
      "key",
    ];
  }
  if (status === 401 || BAD_KEY.test(body)) return ["settings", keyMessage(who, source), "key"];
  if (status !== undefined && status < 500 && UNKNOWN_MODEL.test(body)) {
    return [
      "settings",
      `The model ${id} was not found${said}: ${server?.ifUnknown ?? "check the name after --model"}.`,
      "model",
    ];
  }
  if (isUnreachable(details)) {
    const fix = server?.ifDown ?? "check that the server is running and that its address (--base-url) is right";
    return ["unavailable", `Cannot reach ${who} (${code}): ${fix}.`, "address"];
  }
  if (status === 429) {
    const when = details.wait ? `in ${duration(details.wait)}` : "later";
    return ["unavailable", `${id} is rate-limited${said}: resume ${when}, or choose another --model.`];
  }
  if (code === "STALLED") {
    return ["unavailable", `${who} stalled${said}: resume later, or raise WAYMARK_STALL_SECONDS for a slow model.`];
  }
  if (isTransient(details))
    return ["unavailable", `${who} keeps failing${said}: resume later, or choose another --model.`];
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code ?? "")) {
    return [
      "settings",
      `The certificate of ${who} is not trusted${said}: name its authority in NODE_EXTRA_CA_CERTS.`,
      "address",
    ];
  }
  if (status === 407)
    return [
      "settings",
      "The proxy wants a login: put it in HTTPS_PROXY, as http://USER:PASSWORD@HOST:PORT.",
      "address",
    ];
  if (status === 403 && isHtml(body))
    return [
      "settings",
      `${who} answered with a web page${said}: a firewall or a proxy may be blocking the request.`,
      "address",
    ];
  if (status === 403) return ["settings", `${who} denied access to ${id}${said}: check what your key may use.`, "key"];
  if (code === "EPROTO" || (status !== undefined && (status < 400 || status === 404 || status === 405))) {
    const fix = ((status === 404 || status === 405) && server?.ifNoRoute) || "check --base-url and the model's name";
    return ["settings", `${who} did not stream a reply from ${id}${said}: ${fix}.`, "address"];
  }
  if (status) return ["unavailable", `${id} rejected the request${said}: try another --model, or the other --wire.`];
  return ["unavailable", `${id} failed: ${oneLine(details.said, source, 500)}`];
}

/** The server's words are left out here, since some servers repeat a part of the key. */
function keyMessage(who: string, { server }: Source): string {
  if (!server?.keyVariable) return `${who} did not accept the key: check it.`;
  const names = Object.keys(server.headers).filter((name) => server.headers[name]);
  if (names.length > 0)
    return `${who} did not accept the request: check ${server.keyVariable}, and the headers (${names.join(", ")}).`;
  if (!server.key) return `${who} needs a key: set ${server.keyVariable}.`;
  return `${who} did not accept the key in ${server.keyVariable}: set it to a valid one.`;
}

/** The status and the server's words, in brackets. */
export function quote({ status, said }: FailureDetails, source: Source): string {
  const parts = [status, oneLine(said, source, 240).replace(/\.$/, "")].filter(Boolean);
  return parts.length > 0 ? ` (${parts.join(" ")})` : "";
}

function oneLine(text: string, { server }: Source, length: number): string {
  // A short placeholder key such as "x" is not masked, since it would match ordinary words.
  const secrets = [server?.key ?? "", ...secretsIn(server?.headers ?? {})].filter((secret) => secret.length >= 8);
  const safe = secrets.reduce((masked, secret) => masked.replaceAll(secret, "[key]"), text);
  return headline(plainText(safe).replace(/\s+/g, " "), length);
}

export function duration(milliseconds: number): string {
  const seconds = Math.max(1, Math.round(milliseconds / 1000));
  return seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}

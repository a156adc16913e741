import type { ModelFailure } from "../../engine/ports.ts";
import { say, type Words, worded, wordsIn } from "../../text/messages/index.ts";
import { headline, plainText } from "../../text/text.ts";
import type { Server, Source } from "../backend.ts";
import { shownAddress } from "../http/address.ts";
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

type Asked = Pick<Source, "id" | "server">;

const BAD_KEY = /api.?key.(is.)?(not.valid|invalid|expired)|(invalid|incorrect).(x-)?api.?key/i;
const UNKNOWN_MODEL =
  /model_not_found|(invalid|unknown|no such|not a valid) model|models?\b.{0,120}(not found|not exist)|"model: /i;

/** Makes the `ModelFailure`, whose one sentence tells the user what happened and what to do. */
export function explainFailure(details: FailureDetails, source: Asked, window: number): ModelFailure {
  const [cause, message, about] = explain(details, source, window);
  return { kind: "failure", cause, ...worded("message", message), about };
}

function explain(
  details: FailureDetails,
  source: Asked,
  window: number,
): [ModelFailure["cause"], Words, ModelFailure["about"]?] {
  const { id: model, server } = source;
  const { status, body, code } = details;
  const who = server ? shownAddress(server.url) : model;
  const said = quote(details, source);
  if (isOverflow(details)) return ["overflow", wordsIn(overflow(model, window).failure, "message")];
  if (exceedsTokenRate(details)) {
    return ["unavailable", say("model_token_rate", { model, said })];
  }
  if (isOutOfQuota(details)) {
    return ["unavailable", say("model_quota", { model, said }), "key"];
  }
  if (status === 401 || BAD_KEY.test(body)) return ["settings", keyMessage(who, source), "key"];
  if (status !== undefined && status < 500 && UNKNOWN_MODEL.test(body)) {
    return ["settings", say("model_unknown", { model, said, fix: server?.ifUnknown ?? say("fix_name") }), "model"];
  }
  if (isUnreachable(details)) {
    const fix = server?.ifDown ?? say("fix_server");
    return ["unavailable", say("model_unreachable", { who, code: code ?? "", fix }), "address"];
  }
  if (status === 429) {
    const when = details.wait ? say("in_time", { time: duration(details.wait) }) : say("later");
    return ["unavailable", say("model_rate_limited", { model, said, when })];
  }
  if (code === "STALLED") {
    return ["unavailable", say("model_stalled", { who, said })];
  }
  if (isTransient(details)) return ["unavailable", say("model_failing", { who, said })];
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code ?? "")) {
    return ["settings", say("model_certificate", { who, said }), "address"];
  }
  if (status === 407) return ["settings", say("model_proxy_login"), "address"];
  if (status === 403 && isHtml(body)) return ["settings", say("model_web_page", { who, said }), "address"];
  if (status === 403) return ["settings", say("model_denied", { who, model, said }), "key"];
  if (code === "EPROTO" || (status !== undefined && (status < 400 || status === 404 || status === 405))) {
    const fix = ((status === 404 || status === 405) && server?.ifNoRoute) || say("fix_address");
    return ["settings", say("model_no_stream", { who, model, said, fix }), "address"];
  }
  if (status) return ["unavailable", say("model_rejected", { model, said })];
  return ["unavailable", say("model_failed", { model, said: oneLine(details.said, source, 500) })];
}

/** The server's words are left out here, since some servers repeat a part of the key. */
function keyMessage(who: string, { server }: Asked): Words {
  if (server?.isConnected) return say(server.key ? "model_stored_key_refused" : "model_stored_key_missing", { who });
  if (!server?.keyVariable) return say("model_key_refused", { who });
  const names = Object.keys(server.headers).filter((name) => server.headers[name]);
  if (names.length > 0)
    return say("model_headers_refused", { who, variable: server.keyVariable, headers: names.join(", ") });
  if (!server.key) return say("model_key_wanted", { who, variable: server.keyVariable });
  return say("model_variable_refused", { who, variable: server.keyVariable });
}

/** The status and the server's words, in brackets. */
export function quote({ status, said }: FailureDetails, source: Asked): string {
  const parts = [status, oneLine(said, source, 240).replace(/\.$/, "")].filter(Boolean);
  return parts.length > 0 ? ` (${parts.join(" ")})` : "";
}

function oneLine(text: string, { server }: Asked, length: number): string {
  return headline(plainText(withoutSecrets(text, server)).replace(/\s+/g, " "), length);
}

/** A short secret would match ordinary words. So it is masked only if it is a stored key, and stands as a word by itself. */
function withoutSecrets(text: string, server: Server | undefined): string {
  const { key = "", headers = {}, isConnected } = server ?? {};
  const secrets = [key, ...secretsIn(headers)].filter((secret) => secret.length >= 8);
  const safe = secrets.reduce((masked, secret) => masked.replaceAll(secret, "[key]"), text);
  if (!isConnected || !key) return safe;
  return safe.replace(new RegExp(`(?<!\\w)${key.replace(/\W/g, "\\$&")}(?!\\w)`, "g"), "[key]");
}

export function duration(milliseconds: number): Words {
  const seconds = Math.max(1, Math.round(milliseconds / 1000));
  return seconds < 120 ? say("seconds", { seconds }) : say("minutes", { minutes: Math.round(seconds / 60) });
}

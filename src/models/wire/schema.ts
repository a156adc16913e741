import type { LanguageModelV3Message, LanguageModelV3Prompt } from "@ai-sdk/provider";
import type { ModelReply } from "../../engine/ports.ts";
import type { Message, ModelCall } from "../../session/message.ts";
import { isObject, type JsonObject, objectIn } from "../../text/json.ts";
import { clip } from "../../text/text.ts";
import { memoized } from "../memoized.ts";
import { type Actions, actionsOf, TOOL_ARGUMENT } from "./actions.ts";
import type { Capabilities } from "./capabilities.ts";
import type { Codec } from "./codec.ts";
import { type AssistantMessage, assistantText, userMessage } from "./messages.ts";
import type { Portable } from "./portable-schema.ts";
import type { Raw } from "./read-reply.ts";
import { newCallId } from "./stream-parts.ts";

/** The `schema` wire: each move is one JSON object, and each result a user message. With no tools it is plain text. */
export function schemaCodec(capabilities: Capabilities): Codec {
  const actionsFor = memoized(actionsOf);
  const convert = memoized((message: Message): LanguageModelV3Message => {
    switch (message.role) {
      case "user":
        return userMessage(message);
      case "assistant":
        return assistantText(writtenForm(message));
      case "tool": {
        const text = `${message.ok ? "Result of" : "Error from"} ${message.name}:\n${message.text}`;
        return userMessage({ role: "user", text });
      }
    }
  });

  return ({ system, tools, messages }) => {
    const actions = tools.length > 0 ? actionsFor(tools) : undefined;
    const content = [system, actions?.guide].filter(Boolean).join("\n\n");
    const prompt: LanguageModelV3Prompt = content ? [{ role: "system", content }] : [];
    for (const message of messages) append(prompt, convert(message));
    if (!actions) return { call: { prompt }, shown: (piece) => piece, decode: (reply) => reply };
    const responseFormat = { type: "json" as const, name: "move", schema: actions.schema };
    return {
      call: { prompt, ...(capabilities.enforced && { responseFormat }) },
      shown: replyTextReader(actions.reply),
      decode: (reply) => decode(reply, actions),
    };
  };
}

/** Many small models' chat templates insist that the two roles alternate. */
function append(prompt: LanguageModelV3Prompt, message: LanguageModelV3Message): void {
  const last = prompt.at(-1);
  if (last?.role !== "user" || message.role !== "user") {
    prompt.push(message);
    return;
  }
  const parts = [...last.content, ...message.content];
  const text = parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n");
  const images = parts.filter((part) => part.type === "file");
  prompt[prompt.length - 1] = { role: "user", content: [{ type: "text", text }, ...images] };
}

function writtenForm({ text, calls, raw }: AssistantMessage): string {
  return (raw as Raw | undefined)?.written ?? (calls.length > 0 ? calls.map(moveText).join("\n") : text);
}

/** A call as a move of this wire. */
export function moveText({ name, input }: Pick<ModelCall, "name" | "input">): string {
  const { progress, next_moves, tool, ...args } = objectIn(input) ?? {};
  return JSON.stringify({ progress, next_moves, action: { tool: name, [TOOL_ARGUMENT]: tool, ...args } });
}

function decode({ raw: _parts, ...reply }: ModelReply, actions: Actions): ModelReply {
  const written = reply.text;
  if (reply.truncated) return { ...reply, text: "", calls: [], raw: { written: clip(written, 600) } };
  const move = moveIn(written);
  if (!move) return reply;
  const { tool: name, ...given } = move.action;
  const { [TOOL_ARGUMENT]: tool, ...args } = withoutBlanks(given, actions.args.get(name));
  if (name === actions.reply) {
    return { ...reply, text: typeof args.text === "string" ? args.text : "", calls: [], raw: { written } };
  }
  const input = JSON.stringify({ progress: move.progress, next_moves: move.next_moves, tool, ...args });
  const call = { id: newCallId(), name, input };
  return { ...reply, text: "", calls: [call], ...(moveText(call) !== written && { raw: { written } }) };
}

/** Some grammars make the model write every property, so on this wire `null` is how an optional one is left out. */
function withoutBlanks(object: JsonObject, { properties = {}, required = [] }: Portable = {}): JsonObject {
  const within = (value: unknown, schema: Portable | undefined): unknown => {
    const shape = schema?.anyOf?.find((option) => option.properties ?? option.items) ?? schema;
    if (Array.isArray(value)) return value.map((item) => within(item, shape?.items));
    return isObject(value) ? withoutBlanks(value, shape) : value;
  };
  const kept = Object.entries(object).filter(
    ([name, value]) => value !== null || !properties[name] || required.includes(name),
  );
  return Object.fromEntries(kept.map(([name, value]) => [name, within(value, properties[name])]));
}

type Move = JsonObject & { action: JsonObject & { tool: string } };

/** Where the server enforces nothing, the object may come in a code fence. Among other words it may be a quotation. */
function moveIn(written: string): Move | undefined {
  const move = objectIn(written.trim().replace(/^```\w*|```$/g, ""));
  return isObject(move?.action) && typeof move.action.tool === "string" ? (move as Move) : undefined;
}

/** Picks the text of a `reply` action out of the JSON as it streams in, so that an answer appears word by word. */
function replyTextReader(replyAction: string | undefined): (piece: string) => string {
  const opening = new RegExp(`"action"\\s*:\\s*\\{\\s*"tool"\\s*:\\s*"${replyAction}"\\s*,\\s*"text"\\s*:\\s*"`);
  let unread = "";
  let place: "before" | "inside" | "after" = replyAction ? "before" : "after";
  return (piece) => {
    if (place === "after") return "";
    unread += piece;
    if (place === "before") {
      const found = opening.exec(unread);
      unread = found ? unread.slice(found.index + found[0].length) : unread.slice(-400);
      if (!found) return "";
      place = "inside";
    }
    // An escape, or a pair of surrogates, may be split between pieces.
    const whole = /^(?:[^"\\]|\\[^u]|\\u(?!d[89ab])[\da-f]{4}|\\u[\da-f]{4}\\u[\da-f]{4})*/i.exec(unread)?.[0] ?? "";
    unread = unread.slice(whole.length);
    if (unread.startsWith('"')) place = "after";
    return String(objectIn(`{"text":"${whole}"}`)?.text ?? "");
  };
}

import type { LanguageModelV3Message } from "@ai-sdk/provider";
import type { Message } from "../../session/message.ts";

export type UserMessage = Extract<Message, { role: "user" }>;
export type AssistantMessage = Extract<Message, { role: "assistant" }>;
export type ToolMessage = Extract<Message, { role: "tool" }>;

/** Providers refuse an empty text, and JSON that holds half of a surrogate pair. */
export function sendable(text: string, ifBlank: string): string {
  return /\S/.test(text) ? text.replace(/\p{Surrogate}/gu, "\ufffd") : ifBlank;
}

export function assistantText(text: string): LanguageModelV3Message {
  return { role: "assistant", content: [{ type: "text", text: sendable(text, "(no reply)") }] };
}

export function userMessage({ text, images = [] }: UserMessage): LanguageModelV3Message {
  return {
    role: "user",
    content: [
      { type: "text", text: sendable(text, "(no text)") },
      ...images.map(({ mediaType, data }) => ({ type: "file" as const, mediaType, data })),
    ],
  };
}

import type { ModelRequest } from "../../engine/ports.ts";
import type { Image, Message } from "../../session/message.ts";
import type { FailureDetails } from "../failure/details.ts";
import { mayRefuseAPart } from "./capabilities.ts";

/** Each try is a request, so only this many images are tried one by one. */
const MOST_SUSPECTS = 4;

/** Whether an image may be why the request failed. A proxy refuses a large body with 413, and names no cause. */
export function mayRefuseImage(details: FailureDetails): boolean {
  return details.status === 413 || (mayRefuseAPart(details) && /image|\bvision\b|multimodal/i.test(details.body));
}

/**
 * Moves the images of a reply's tool results into one user message after the last of them. Chat Completions and Ollama
 * take no image in a result, and every protocol takes one there.
 */
export function withImagesAfterResults(request: ModelRequest): ModelRequest {
  const waiting: Image[] = [];
  const messages = request.messages.flatMap((message, index): Message[] => {
    if (message.role !== "tool") return [message];
    waiting.push(...(message.images ?? []));
    if (waiting.length === 0 || request.messages[index + 1]?.role === "tool") return [message];
    const text = `[Part of the tool results above, not a message from the user: ${waiting.map(nameOf).join(", ")}.]`;
    return [message, { role: "user", text, images: waiting.splice(0) }];
  });
  return { ...request, messages };
}

function imagesIn(messages: readonly Message[]): Image[] {
  return messages.flatMap((message) => (message.role === "user" && message.images) || []);
}

/**
 * The sets of images to try leaving out, in order, since servers do not say which one they refuse. Those that have yet
 * to get a reply come first, and the largest first: each alone, then more and more of them.
 */
export function suspectsIn({ messages }: ModelRequest): Image[][] {
  const unanswered = messages.findLastIndex(({ role }) => role === "assistant") + 1;
  const bySize = (part: readonly Message[]): Image[] => imagesIn(part).sort((a, b) => b.data.length - a.data.length);
  const fresh = bySize(messages.slice(unanswered));
  const all = [...fresh, ...bySize(messages.slice(0, unanswered))];
  const first = all.slice(0, MOST_SUSPECTS);
  const amounts = new Set([...first.map((_, index) => index + 1), fresh.length, all.length]);
  const several = [...amounts].filter((amount) => amount > 1).sort((a, b) => a - b);
  return [...first.map((image) => [image]), ...several.map((amount) => all.slice(0, amount))];
}

/** The request with a note in place of each such image. Other messages stay as they are. */
export function without(request: ModelRequest, isLeftOut: (image: Image) => boolean): ModelRequest {
  const messages = request.messages.map((message): Message => {
    if (message.role !== "user" || !message.images?.some(isLeftOut)) return message;
    const notes = message.images
      .filter(isLeftOut)
      .map((image) => `(Left out: ${nameOf(image)}, which you cannot see.)`);
    const images = message.images.filter((image) => !isLeftOut(image));
    return { role: "user", text: [message.text, ...notes].join("\n\n"), images };
  });
  return { ...request, messages };
}

export function nameOf({ name }: Image): string {
  return name ? `the image ${name}` : "an image";
}

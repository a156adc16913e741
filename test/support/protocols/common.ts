/** A server-sent event, named where the protocol names them. */
export function frame(event) {
  const name = event.type ? `event: ${event.type}\n` : "";
  return `${name}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`;
}

/** The text of a content that is a string or a list of parts. */
export function textOf(content) {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");
}

export function userMessage(text, images) {
  return { role: "user", text, ...(images.length > 0 && { images }) };
}

export function mediaTypeOf(dataUrl) {
  return /^data:([^;]+)/.exec(dataUrl)[1];
}

/** Gives each tool result its tool's name, which not every protocol repeats. */
export function named(messages) {
  const names = new Map(messages.flatMap(({ calls = [] }) => calls.map(({ id, name }) => [id, name])));
  return messages.map((message) => (message.role === "tool" ? { ...message, name: names.get(message.id) } : message));
}

/** Arguments as an object, for protocols that cannot carry broken JSON. */
export function parsed(input) {
  try {
    return JSON.parse(input);
  } catch {
    return {};
  }
}

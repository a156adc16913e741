import { WaymarkError } from "./errors.ts";

export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

/** Reads `Name: value`, one a line. `source` names the flag or variable. */
export function parseHeaders(text: string, source: string): Record<string, string> {
  const lines = text.split(/\r?\n|\\n/).filter((line) => line.trim());
  return Object.fromEntries(
    lines.map((line) => {
      const [name = "", ...value] = line.split(":");
      if (value.length > 0 && HEADER_NAME.test(name.trim())) return [name.trim(), value.join(":").trim()];
      throw new WaymarkError("invalid", `${source} must give each header as "Name: value", on a line of its own.`);
    }),
  );
}

import { mapValues } from "../../text/json.ts";
import type { Portable } from "../wire/portable-schema.ts";

/** Anthropic's limit for one request. */
const MOST_OPTIONAL = 24;

/**
 * Makes the optional fields past Anthropic's limit required, with `null` as a further value, which the `schema` wire
 * reads as left out. Where even that is too much, the server refuses the schema, and only the prompt asks for it.
 */
export function withFewOptionalFields(root: Portable): Portable {
  let optional = 0;
  function convert({ properties, items, anyOf, ...schema }: Portable): Portable {
    const excess = Object.keys(properties ?? {}).filter(
      (name) => !schema.required?.includes(name) && ++optional > MOST_OPTIONAL,
    );
    const field = (value: Portable, name: string): Portable =>
      excess.includes(name) ? { anyOf: [convert(value), { type: "null" }] } : convert(value);
    return {
      ...schema,
      ...(properties && {
        properties: mapValues(properties, field),
        required: [...(schema.required ?? []), ...excess],
      }),
      ...(items && { items: convert(items) }),
      ...(anyOf && { anyOf: anyOf.map(convert) }),
    };
  }
  return convert(root);
}

import { type JsonObject, mapValues } from "../../text/json.ts";
import type { Portable } from "../wire/portable-schema.ts";

const SCALARS = ["string", "number", "boolean", "null"];
const ANYTHING = {
  oneOf: [{ type: SCALARS }, { type: "array" }, { type: "object", additionalProperties: true }],
};

/**
 * A schema as node-llama-cpp reads it. It knows `oneOf` and not `anyOf`, takes a schema with no type for `null`, and
 * requires every property, so an optional one may be `null` instead.
 */
export function grammarSchema(schema: Portable): JsonObject {
  const { type, minLength, maxLength, minItems, maxItems } = schema;
  if (schema.enum) return { enum: schema.enum };
  if (Array.isArray(type)) return { oneOf: type.map((one) => grammarSchema({ ...schema, type: one })) };
  if (schema.anyOf && !schema.properties)
    return { oneOf: schema.anyOf.map((option) => grammarSchema({ type, ...option })) };
  switch (type) {
    case undefined:
      return ANYTHING;
    case "object":
      return objectSchema(schema);
    case "array":
      return { type, items: grammarSchema(schema.items ?? {}), minItems, maxItems };
    case "string":
      return { type, minLength, maxLength };
    case "number":
    case "integer":
    case "boolean":
    case "null":
      return { type };
  }
}

function objectSchema({ properties, required = [], additionalProperties: others }: Portable): JsonObject {
  return {
    type: "object",
    properties: mapValues(properties ?? {}, (value, name) =>
      required.includes(name) ? grammarSchema(value) : { oneOf: [{ type: "null" }, grammarSchema(value)] },
    ),
    additionalProperties: others ? grammarSchema(others) : !properties && others !== false,
  };
}

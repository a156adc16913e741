import {
  CfWorkerJsonSchemaValidator,
  type CfWorkerSchemaDraft,
} from "@modelcontextprotocol/client/validators/cf-worker";
import type { JsonSchema } from "../../engine/ports.ts";
import { isObject } from "../../text/json.ts";
import { headline } from "../../text/text.ts";

const WRAPPER = "arguments";
const LOOK_AHEAD = ["progress", "next_moves"];
/**
 * Keywords that cannot stay at a schema's root: providers refuse them, or they would constrain the look-ahead's fields
 * too.
 */
const NOT_PLAIN = [
  ...["anyOf", "oneOf", "allOf", "not", "if", "enum", "const", "$ref"],
  ...["patternProperties", "propertyNames", "minProperties", "maxProperties"],
];
const INTO_DEFINITIONS = /^#\/(\$defs|definitions)\//;

/** How a tool's own schema, which may be any JSON Schema, is put to the model. */
export interface ArgumentShape {
  /** A plain object schema, to which the look-ahead's fields can be added. */
  schema: JsonSchema;
  /** What the server gets for the model's arguments. */
  unwrap(args: Record<string, unknown>): unknown;
  validate(args: Record<string, unknown>): string | undefined;
}

export function argumentShape(inputSchema: unknown): ArgumentShape {
  const original = isObject(inputSchema) ? inputSchema : {};
  const { $schema, $id, ...body } = original;
  if (isPlain(body)) {
    const schema = { ...body, type: "object", properties: body.properties ?? {} };
    return { schema, unwrap: (args) => args, validate: (args) => problemsWith(original, args) };
  }
  return {
    schema: wrapped(body),
    unwrap: (args) => args[WRAPPER],
    validate: (args) =>
      WRAPPER in args ? problemsWith(original, args[WRAPPER]) : `Put this tool's arguments inside "${WRAPPER}".`,
  };
}

function isPlain(schema: JsonSchema): boolean {
  const { type = "object", properties = {}, required = [], additionalProperties } = schema;
  if (type !== "object" || !isObject(properties) || !Array.isArray(required)) return false;
  const names = [...Object.keys(properties), ...required];
  const isMap = names.length === 0 && Boolean(additionalProperties);
  const refersToItself = JSON.stringify(schema).includes('"$ref":"#"');
  const clashes = LOOK_AHEAD.some((name) => names.includes(name));
  return !isMap && !refersToItself && !clashes && !NOT_PLAIN.some((keyword) => keyword in schema);
}

/**
 * Nests the schema under one property. Definitions stay at the root, where providers look for them; other references
 * are rewritten to point into the nested schema.
 */
function wrapped(schema: JsonSchema): JsonSchema {
  const moved = (key: string, value: unknown): unknown =>
    key === "$ref" && typeof value === "string" && !INTO_DEFINITIONS.test(value)
      ? value.replace(/^#(?=\/|$)/, `#/properties/${WRAPPER}`)
      : value;
  const { $defs, definitions, ...inner }: JsonSchema = JSON.parse(JSON.stringify(schema, moved));
  return {
    type: "object",
    properties: { [WRAPPER]: inner },
    required: [WRAPPER],
    ...(isObject($defs) && { $defs }),
    ...(isObject(definitions) && { definitions }),
  };
}

function problemsWith(schema: JsonSchema, value: unknown): string | undefined {
  try {
    const validator = new CfWorkerJsonSchemaValidator({ draft: draftOf(schema) });
    const { errorMessage } = validator.getValidator(structuredClone(schema))(value);
    return errorMessage && headline(errorMessage, 1000);
  } catch {
    // The schema is broken, or refers to an external one, so validation is left to the server.
    return undefined;
  }
}

function draftOf({ $schema }: JsonSchema): CfWorkerSchemaDraft {
  const declared = String($schema);
  if (/draft-0[34]/.test(declared)) return "4";
  if (/draft-0[67]/.test(declared)) return "7";
  return declared.includes("2019-09") ? "2019-09" : "2020-12";
}

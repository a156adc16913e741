import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { mapValues } from "../../text/json.ts";
import type { Backend } from "../backend.ts";
import { fetchThrough } from "../http/fetch.ts";
import { memoized } from "../memoized.ts";
import type { Portable } from "../wire/portable-schema.ts";
import type { Connection } from "./connection.ts";

const ANY_VALUE: Portable[] = [{ type: "string" }, { type: "number" }, { type: "boolean" }, { type: "object" }];

export function connect({ name, baseURL, apiKey = "none", route }: Connection): Backend {
  const model = createGoogleGenerativeAI({ baseURL, apiKey, fetch: fetchThrough(route) })(name);
  const convert = memoized((schema: object) => geminiSchema(schema));
  return {
    async stream({ tools, responseFormat: format, ...call }) {
      const { stream } = await model.doStream({
        ...call,
        tools: tools?.map((tool) =>
          tool.type === "function" ? { ...tool, inputSchema: convert(tool.inputSchema) } : tool,
        ),
        responseFormat:
          format?.type === "json" && format.schema ? { ...format, schema: convert(format.schema) } : format,
      });
      return stream;
    },
  };
}

/** Gemini takes a subset of OpenAPI: one type for every value, enums of strings only, and few formats. */
function geminiSchema(schema: Portable): Portable {
  const { enum: values, properties, required } = schema;
  if (values?.every((value) => typeof value === "string")) {
    return { type: "string", description: schema.description, enum: values };
  }
  const description = values
    ? `${schema.description ?? ""} One of ${JSON.stringify(values)}.`.trim()
    : schema.description;
  const [type, ...others] = [schema.type ?? []].flat().filter((name) => name !== "null");
  if (!type) {
    const options = schema.anyOf?.filter((option) => option.type !== "null").map(geminiSchema) ?? [];
    if (options.length === 1) return { ...options[0], ...(description && { description }) };
    return { description, anyOf: options.length > 0 ? options : ANY_VALUE };
  }
  if (others.length > 0) {
    return { description, anyOf: [type, ...others].map((one) => geminiSchema({ ...schema, type: one })) };
  }
  return {
    type,
    description,
    ...(type === "array" && { items: geminiSchema(schema.items ?? {}) }),
    ...(type === "object" && properties && { properties: mapValues(properties, geminiSchema), required }),
  };
}

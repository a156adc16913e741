import { createGoogleGenerativeAI } from "@ai-sdk/google";
import type { JSONObject } from "@ai-sdk/provider";
import type { Effort } from "../../session/effort.ts";
import { isObject, type JsonObject, mapValues } from "../../text/json.ts";
import type { Backend } from "../backend.ts";
import { fetchThrough } from "../http/fetch.ts";
import { memoized } from "../memoized.ts";
import type { Portable } from "../wire/portable-schema.ts";
import type { Connection } from "./connection.ts";

const ANY_VALUE: Portable[] = [{ type: "string" }, { type: "number" }, { type: "boolean" }, { type: "object" }];
/** Gemini 2.5 takes a budget of tokens, where -1 leaves it to the model. Later models take a level, and always think. */
const BUDGETS: Partial<Record<Effort, number>> = { auto: -1, none: 0, low: 2048, medium: 8192, high: 24_576 };
const LEVELS: Effort[] = ["auto", "minimal", "low", "medium", "high", "xhigh"];

export function connect({ name, baseURL, apiKey = "none", route }: Connection): Backend {
  const model = createGoogleGenerativeAI({ baseURL, apiKey, fetch: fetchThrough(route, () => withoutTokenDetails) })(
    name,
  );
  const convert = memoized((schema: object) => geminiSchema(schema));
  const takesBudget = name.includes("gemini-2.5");
  const thinkingConfig = (effort: Effort): JSONObject => ({
    includeThoughts: effort !== "none",
    ...(takesBudget ? { thinkingBudget: BUDGETS[effort] } : effort !== "auto" && { thinkingLevel: effort }),
  });
  return {
    efforts: takesBudget ? (Object.keys(BUDGETS) as Effort[]) : LEVELS,
    async stream({ tools, responseFormat: format, ...call }, { effort }) {
      const { stream } = await model.doStream({
        ...call,
        providerOptions: effort && { google: { thinkingConfig: thinkingConfig(effort) } },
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

/** Gemini leaves a count of zero out of these, and the package then refuses the whole reply. */
function withoutTokenDetails(event: JsonObject): JsonObject {
  if (!isObject(event.usageMetadata)) return event;
  const counts = Object.entries(event.usageMetadata).filter(([name]) => !name.endsWith("TokensDetails"));
  return { ...event, usageMetadata: Object.fromEntries(counts) };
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

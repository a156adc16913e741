import * as z from "zod";
import type { Action, JsonSchema, Tool, ToolContext, ToolResult } from "../ports.ts";

export interface ToolDefinition<Args extends z.ZodObject, Context = ToolContext> {
  name: string;
  description: string;
  args: Args;
  effect: Tool["effect"];
  prepare(args: z.output<Args>, context: Context): Promise<Action | ToolResult>;
}

/** A tool whose arguments are described and validated by one zod schema. */
export function zodTool<Args extends z.ZodObject, Context = ToolContext>({
  args,
  prepare,
  ...rest
}: ToolDefinition<Args, Context>): Tool<Context> {
  return { ...rest, ...describeArguments(args), prepare: (input, context) => prepare(args.parse(input), context) };
}

export function describeArguments(args: z.ZodObject): Pick<Tool, "schema" | "validate"> {
  return { schema: jsonSchemaOf(args), validate: (input) => problemsWith(args, input) };
}

/** What keeps a value from fitting a schema, in a sentence; `undefined` where it fits. */
export function problemsWith(schema: z.ZodType, value: unknown): string | undefined {
  const issues = schema.safeParse(value).error?.issues.slice(0, 5);
  return issues?.map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message)).join("; ");
}

/** Every request carries the schema, so bounds that say nothing are left out. */
function jsonSchemaOf(args: z.ZodObject): JsonSchema {
  const { $schema, ...schema } = z.toJSONSchema(args, {
    io: "input",
    unrepresentable: "any",
    override: ({ jsonSchema }) => {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.minLength === 1) delete jsonSchema.minLength;
    },
  });
  return schema;
}

import type { ToolSpec } from "../../engine/ports.ts";
import { isObject, type JsonObject, objectIn } from "../../text/json.ts";
import { portableSchema } from "../wire/portable-schema.ts";

export interface WrittenCall {
  name: string;
  args: JsonObject;
}

const TAGGED = /\s*<(tool_call|function_call|tools)>([\s\S]*?)(?:<\/\1>\s*(?=<\1>|$)|$)/gy;
/** Mistral's and Llama's tokens before a call in JSON. */
const LEADING_TOKEN = /^(\[TOOL_CALLS\]|<\|python_tag\|>)/;
const FUNCTION = /^<function=([\w-]+)>([\s\S]*)<\/function>(?:\s*<\/tool_call>)?$/;
const PARAMETER = /\s*<parameter=([\w-]+)>\n?([\s\S]*?)\n?<\/parameter>\s*(?=<parameter=|$)/gy;

/** The calls, where the text is nothing but well-formed calls of these tools, in the forms that open models write. */
export function callsWrittenAs(text: string, tools: ToolSpec[]): WrittenCall[] | undefined {
  const whole = text.trim().replace(LEADING_TOKEN, "");
  const tagged = [...whole.matchAll(TAGGED)].map(([, , inside = ""]) => inside.trim());
  const calls = (tagged.length > 0 ? tagged : [whole]).flatMap((one) => xmlCall(one, tools) ?? jsonCalls(one));
  const isOffered = (call: WrittenCall | undefined): call is WrittenCall =>
    tools.some(({ name }) => name === call?.name);
  return calls.length > 0 && calls.every(isOffered) ? calls : undefined;
}

function jsonCalls(text: string): (WrittenCall | undefined)[] {
  const values = valueIn(text) ?? text.split(/\n+/).map(objectIn);
  return [values].flat().map((value) => {
    const call = isObject(value) && isObject(value.function) ? value.function : value;
    // A description belongs to a tool's definition, which looks much like a call.
    if (!isObject(call) || typeof call.name !== "string" || "description" in call) return undefined;
    const given = call.arguments ?? call.parameters;
    const args = typeof given === "string" ? objectIn(given) : given;
    return isObject(args) ? { name: call.name, args } : undefined;
  });
}

/** Qwen's form, in which only the tool's schema tells a text from other values. Llama's has JSON between the tags. */
function xmlCall(text: string, tools: ToolSpec[]): WrittenCall | undefined {
  const [, name = "", inside = ""] = FUNCTION.exec(text) ?? [];
  const tool = tools.find((offered) => offered.name === name);
  if (!tool || inside.includes("</function>")) return undefined;
  const { properties = {} } = portableSchema(tool.schema);
  const entries = [...inside.matchAll(PARAMETER)].map(([, key = "", value = ""]) => {
    const isText = [properties[key]?.type].flat().includes("string");
    return [key, isText ? value : (valueIn(value) ?? value)];
  });
  // One that was left open has swallowed the next, or has not been read.
  if (entries.length !== inside.split("<parameter=").length - 1) return undefined;
  const args = entries.length > 0 || !inside.trim() ? Object.fromEntries(entries) : objectIn(inside);
  return args && { name, args };
}

function valueIn(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

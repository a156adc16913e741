import fc from "fast-check";
import { expect, it } from "vitest";
import { servedModel } from "../../../test/support/model-port.ts";
import { grammarSchema } from "../local/grammar.ts";
import { actionsOf } from "./actions.ts";
import { portableSchema } from "./portable-schema.ts";

const TEXT = { type: "string" };
const holding = (value, rest) => ({ type: "object", properties: { value }, ...rest });

it.each([
  ["a boolean schema", true, {}],
  ["a constant", { const: 3 }, { enum: [3] }],
  ["oneOf", { oneOf: [TEXT, { type: "null" }] }, { anyOf: [TEXT, { type: "null" }] }],
  ["an array with no items", { type: "array" }, { type: "array", items: {} }],
  ["a tuple", { type: "array", prefixItems: [TEXT, {}] }, { type: "array", items: { anyOf: [TEXT, {}] } }],
  ["a huge bound", { ...TEXT, maxLength: 1e6 }, TEXT],
  [
    "a pattern and a default",
    { ...TEXT, pattern: "^a", default: "a" },
    { ...TEXT, description: 'Matches /^a/. Default: "a".' },
  ],
  ["an unknown required name", holding(TEXT, { required: ["value", "ghost"] }), holding(TEXT, { required: ["value"] })],
  ["a reference", { $ref: "#/$defs/a~1b%20c", description: "Mine" }, { ...TEXT, description: "Mine" }],
  ["a reference that leads nowhere", { $ref: "https://example.com/schema" }, {}],
  ["a recursive reference", { $ref: "#" }, { type: "object" }],
])("simplifies %s", (_name, schema, expected) => {
  expect(portableSchema(holding(schema, { $defs: { "a/b c": TEXT } }))).toEqual(holding(expected));
});

it("makes one object of a union or an intersection at the root", () => {
  const option = (kind, name) => ({ properties: { kind: { const: kind }, [name]: TEXT }, required: ["kind", name] });
  const schema = {
    properties: { progress: TEXT },
    allOf: [holding(TEXT)],
    oneOf: [option("a", "x"), option("b", "y")],
  };
  const portable = portableSchema(schema);
  expect(portable).toEqual({
    type: "object",
    properties: { progress: TEXT, value: TEXT, kind: { anyOf: [{ enum: ["a"] }, { enum: ["b"] }] }, x: TEXT, y: TEXT },
    required: ["kind"],
  });
  expect(Object.keys(portable.properties)[0]).toBe("progress");
});

it("ends on references that fan out", () => {
  const level = (n) => ({ properties: { a: { $ref: `#/$defs/${n + 1}` }, b: { $ref: `#/$defs/${n + 1}` } } });
  const $defs = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [n, level(n)]));
  expect(JSON.stringify(portableSchema({ $ref: "#/$defs/0", $defs })).length).toBeLessThan(30_000);
});

it("spells unions and optional properties as the local runtime needs", () => {
  expect(grammarSchema({ type: "object", properties: { a: { anyOf: [TEXT] }, b: TEXT }, required: ["a"] })).toEqual({
    type: "object",
    properties: { a: { oneOf: [TEXT] }, b: { oneOf: [{ type: "null" }, TEXT] } },
    additionalProperties: false,
  });
});

const { schema: anySchema } = fc.letrec((tie) => {
  const child = fc.oneof({ maxDepth: 3 }, fc.jsonValue({ maxDepth: 0 }), tie("schema"), tie("schema"));
  const list = fc.array(child, { maxLength: 2 });
  const type = fc.constantFrom("object", "array", "string", "integer", "null", "odd");
  const keywords = {
    type: fc.oneof(type, fc.array(type, { maxLength: 3 })),
    properties: fc.dictionary(fc.constantFrom("a", "tool", "constructor"), child, { maxKeys: 2 }),
    required: fc.subarray(["a", "tool", "ghost"]),
    enum: fc.array(fc.jsonValue({ maxDepth: 1 }), { maxLength: 3 }),
    $ref: fc.constantFrom("#", "#/properties/a", "#/%zz"),
    items: fc.oneof(child, list),
    oneOf: list,
    allOf: list,
  };
  return { schema: fc.record(keywords, { requiredKeys: [] }) };
});

it("gives Gemini, the strictest, a typed schema for whatever a tool declares", async () => {
  const tools = fc
    .sample(anySchema, { seed: 1, numRuns: 150 })
    .map((schema, n) => ({ name: `t${n}`, description: "", schema }));
  const { ask, requests } = await servedModel("google", [{ text: "Ok" }]);
  expect(await ask({ tools })).toMatchObject({ text: "Ok" });
  const check = ({ type, anyOf, items, properties = {}, required = [], enum: values }) => {
    expect(typeof type === "string" || anyOf.length > 0).toBe(true);
    expect(type === "array").toBe(items !== undefined);
    expect(Object.keys(properties)).toEqual(expect.arrayContaining(required));
    if (values) expect(type).toBe("string");
    [...(anyOf ?? []), ...(items ? [items] : []), ...Object.values(properties)].forEach(check);
  };
  for (const { schema } of requests[0].tools) if (schema) check(schema);
  expect(JSON.stringify(grammarSchema(actionsOf(tools).schema))).not.toMatch(/"(anyOf|allOf|\$ref)":/);
});

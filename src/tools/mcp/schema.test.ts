import { expect, it } from "vitest";
import { argumentShape } from "./schema.ts";

const number = { type: "number" };

it("leaves a plain object as it is, and validates against it", () => {
  const plain = { type: "object", properties: { n: { $ref: "#/$defs/n" } }, required: ["n"], $defs: { n: number } };
  const shape = argumentShape({ $schema: "http://json-schema.org/draft-07/schema#", ...plain });
  expect(shape.schema).toEqual(plain);
  expect(shape.validate({ n: 1 })).toBeUndefined();
  expect(shape.validate({ n: "1" })).toContain("#/n");
});

it.each([undefined, true, {}, { type: "object" }])("takes %j as an object with no known arguments", (schema) => {
  expect(argumentShape(schema).schema).toEqual({ type: "object", properties: {} });
});

it.each([
  [{ oneOf: [{ required: ["a"] }, { required: ["b"] }] }, { a: 1 }, { a: 1, b: 1 }],
  [{ type: "object", properties: { next_moves: number } }, { next_moves: 1 }, { next_moves: [] }],
  [{ type: "object", additionalProperties: number }, { progress: 1 }, { progress: "" }],
  [{ $ref: "#/definitions/a", definitions: { a: { required: ["a"] } } }, { a: 1 }, {}],
  [{ properties: { n: number, child: { $ref: "#" } } }, { child: { n: 1 } }, { child: { n: "" } }],
  [{ properties: { progress: number, b: { $ref: "#/properties/progress" } } }, { b: 1 }, { b: "" }],
  [{ type: "array", items: number }, [1], [""]],
])("wraps %j, and the wrapper means the same", (original, good, bad) => {
  const shape = argumentShape(original);
  expect(Object.keys(shape.schema.properties)).toEqual(["arguments"]);
  expect(shape.unwrap({ arguments: good })).toEqual(good);
  expect(shape.validate({})).toContain('inside "arguments"');
  for (const { validate } of [shape, argumentShape(shape.schema)]) {
    expect(validate({ arguments: good })).toBeUndefined();
    expect(validate({ arguments: bad })).toBeTruthy();
  }
});

it("reads an old draft by its own rules", () => {
  const properties = { n: { minimum: 1, exclusiveMinimum: true } };
  const { validate } = argumentShape({ $schema: "http://json-schema.org/draft-04/schema#", properties });
  expect([validate({ n: 1 }), validate({ n: 2 })]).toEqual([expect.any(String), undefined]);
});

it("leaves the judging to the server where the schema is broken", () => {
  const { validate } = argumentShape({ properties: { a: { pattern: "(?P<x>" }, b: { $ref: "other.json" } } });
  expect([validate({ a: "x" }), validate({ b: 1 })]).toEqual([undefined, undefined]);
});

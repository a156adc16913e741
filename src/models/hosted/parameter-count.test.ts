import { Readable } from "node:stream";
import { expect, it } from "vitest";
import { askParameterCount } from "./parameter-count.ts";

const LIST = JSON.stringify({ data: [{ id: "small", meta: { n_params: 5 } }] });
const client = { expectOk: async () => Readable.from([LIST]) };
const sizeAt = (host) =>
  askParameterCount({ url: new URL(`http://${host}/v1`), name: "a", client, headers: {} }, false);

it("asks only a server on the user's own network for a model's size", async () => {
  for (const host of ["localhost:8080", "192.168.1.5", "[fd00::1]", "gpu-box", "host.docker.internal"])
    expect(await sizeAt(host), host).toBe(5);
  for (const host of ["api.example.com", "203.0.113.1", "[2001:db8::1]"])
    expect(await sizeAt(host), host).toBeUndefined();
});

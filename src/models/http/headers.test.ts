import { expect, it } from "vitest";
import { openModel, servedModel } from "../../../test/support/model-port.ts";
import { PROVIDERS, TEST_KEY } from "../../../test/support/model-server.ts";
import { parseHeaders } from "../../text/headers.ts";
import { baseUrlOf } from "./address.ts";

const SECRET = "gw-0123456789";

it.for(Object.keys(PROVIDERS))(
  "sends %s extra headers and a user agent, and masks them in errors",
  async (provider) => {
    const headers = { "X-Gateway": `Bearer ${SECRET}` };
    const { ask, requests } = await servedModel(provider, [{ status: 400, error: `No to ${SECRET}` }], { headers });
    expect((await ask()).message).toContain("No to [key]");
    expect(requests[0].headers).toMatchObject({ "x-gateway": `Bearer ${SECRET}`, "user-agent": expect.any(String) });
  },
);

it("lets a header replace or remove one of Waymark's", async () => {
  const headers = { Authorization: "", "User-Agent": "mine" };
  const { ask, requests } = await servedModel("openai", [{ text: "Ok" }], { headers });
  await ask();
  expect([requests[0].headers.authorization, requests[0].headers["user-agent"]]).toEqual([undefined, "mine"]);
});

it.for([
  ["", undefined],
  [TEST_KEY, TEST_KEY],
])("sends a gateway Anthropic's token and custom headers, where the key is %j", async ([key, sent]) => {
  const env = {
    ANTHROPIC_API_KEY: key,
    ANTHROPIC_AUTH_TOKEN: SECRET,
    ANTHROPIC_CUSTOM_HEADERS: "A: 1\r\nB: x:y\nC: 3\n",
  };
  const { ask, requests } = await servedModel("anthropic", [{ text: "Ok" }], { env, headers: { c: "4" } });
  await ask();
  expect(requests[0].headers).toMatchObject({ authorization: `Bearer ${SECRET}`, a: "1", b: "x:y", c: "4" });
  expect(requests[0].headers["x-api-key"]).toBe(sent);
});

it("refuses a malformed header without repeating its value", () => {
  const unseen = { message: expect.not.stringContaining(SECRET), code: "invalid" };
  for (const attempt of [
    () => parseHeaders(`Bearer ${SECRET}`, "--header"),
    () => openModel("ollama/x", { headers: { a: `${SECRET}\nb: 1` } }),
    () => openModel("ollama/x", { headers: { [`a: ${SECRET}`]: "1" } }),
  ])
    expect(attempt).toThrow(expect.objectContaining(unseen));
});

it.for([
  "https://a.openai.azure.com",
  "a.cognitiveservices.azure.com/openai/",
  "https://a.openai.azure.com/openai/v1/",
])("finds Azure's path from %s", (address) => expect(baseUrlOf(address, "/v1", false).pathname).toBe("/openai/v1"));

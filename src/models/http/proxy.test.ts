import { once } from "node:events";
import http from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { openModel } from "../../../test/support/model-port.ts";
import { proxyFor } from "./proxy.ts";

it.each([
  ["https://api.example.com", "", true],
  ["https://api.example.com", "other.com, .example.com", false],
  ["https://api.example.com", "EXAMPLE.COM:443", false],
  ["https://api.example.com", "example.com:8443", true],
  ["https://api.example.com", "ample.com", true],
  ["https://api.example.com", "*", false],
  ["https://10.1.2.3", "10.0.0.0/8", false],
  ["https://11.1.2.3", "10.0.0.0/8,1.0.0.0/99", true],
  ["https://localhost:8443", "", false],
  ["http://api.example.com", "", false],
])("%s with NO_PROXY=%s goes through HTTPS_PROXY: %s", (url, NO_PROXY, isProxied) => {
  const proxy = proxyFor(new URL(url), { HTTPS_PROXY: "proxy.example:3128", NO_PROXY });
  expect(proxy?.href).toBe(isProxied ? "http://proxy.example:3128/" : undefined);
});

it("sends requests to the proxy, through a tunnel where they are encrypted", async () => {
  const asked = [];
  const proxy = http.createServer((request, response) => {
    asked.push(`${request.method} ${request.url}`);
    response.writeHead(403).end();
  });
  proxy.on("connect", (request, socket) => {
    asked.push(`${request.method} ${request.url}`);
    socket.end("HTTP/1.1 407 Proxy Authentication Required\r\ncontent-length: 0\r\n\r\n");
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  const address = `http://127.0.0.1:${proxy.address().port}`;
  const env = { HTTPS_PROXY: address, http_proxy: address };
  const tunnelled = await openModel("openai-compatible/x", { baseUrl: "https://model.invalid", env }).ask();
  await openModel("openai-compatible/x", { baseUrl: "http://model.invalid", env }).ask();
  expect(asked).toEqual(["CONNECT model.invalid:443", "POST http://model.invalid/v1/chat/completions"]);
  expect(tunnelled).toMatchObject({ cause: "settings", message: expect.stringContaining("HTTPS_PROXY") });
});

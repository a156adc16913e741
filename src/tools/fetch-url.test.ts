import iconv from "iconv-lite";
import { expect, it } from "vitest";
import { caller, webServer } from "../../test/support/file-tools.ts";
import { fetchUrlTool } from "./fetch-url.ts";
import { fetchPage } from "./web-page.ts";

function fetchWith(hosts, url) {
  return caller([fetchUrlTool], { granted: { hosts } }).call("fetch_url", { url });
}

async function fetchAnswer(type, body, status = 200) {
  const server = await webServer((_, response) => response.writeHead(status, { "content-type": type }).end(body));
  return { ...(await fetchWith([server.host], `${server.url}/docs/page`)), url: server.url };
}

it("asks for a host and its port before it sends anything", async () => {
  const { url, host, paths } = await webServer((_, response) => response.end("hello"));
  expect(await fetchWith(["127.0.0.1"], url)).toEqual({ consent: { kind: "host", host, url: `${url}/` } });
  expect(paths).toEqual([]);
  expect((await fetchWith([host], url)).text).toBe("hello");
});

it("takes only http and https, with no login", async () => {
  const { host } = await webServer((_, response) => response.end());
  for (const url of ["file:///notes.txt", "data:,hi", "nonsense", `http://me:pw@${host}/`]) {
    expect((await fetchWith([host], url)).ok, url).toBe(false);
  }
});

it("follows a redirect on the same host, and reports one to another", async () => {
  const other = await webServer((_, response) => response.end());
  const targets = { "/a": "/b", "/b": `${other.url}/c`, "/loop": "/loop" };
  const { url, host } = await webServer((request, response) =>
    response.writeHead(302, { location: targets[request.url] }).end(),
  );
  expect((await fetchWith([host], `${url}/a`)).text).toContain(`fetch ${other.url}/c`);
  expect(other.paths).toEqual([]);
  expect((await fetchWith([host], `${url}/loop`)).text).toContain("more than 10 times");
});

it("turns HTML into readable text", async () => {
  const html = `<title>T</title><style>p{}</style><script>run()</script><h1>Guide</h1>
    <p>Fish &amp; <a href="next">chips</a></p><pre>if (a) {\n  b\n}</pre><table><tr><td>x<td>1</table>`;
  const { text, url } = await fetchAnswer("text/html", html);
  expect(text).toBe(`Guide\n\nFish & chips [${url}/docs/next]\n\nif (a) {\n  b\n}\n\nx   1`);
});

it("survives HTML that is nested very deeply", async () => {
  expect((await fetchAnswer("text/html", `top${"<div>".repeat(10_000)}`)).text).toContain("top");
});

it("reads the charset from the header or the page", async () => {
  expect((await fetchAnswer("text/plain; charset=windows-1251", iconv.encode("мир", "cp1251"))).text).toBe("мир");
  expect((await fetchAnswer("text/html", iconv.encode('<meta charset="shift_jis">日本', "sjis"))).text).toBe("日本");
  const latin = iconv.encode("“a” €", "cp1252");
  expect((await fetchAnswer("text/plain; charset=iso-8859-1", latin)).text).toBe("“a” €");
});

it("reports an error status, a file that is not text, and a server that is down", async () => {
  expect(await fetchAnswer("text/plain", "gone", 404)).toMatchObject({
    ok: false,
    text: expect.stringMatching(/404 Not Found.\ngone/),
  });
  expect((await fetchAnswer("application/pdf", "%PDF")).text).toContain("is not text (application/pdf)");
  const { url, host, close } = await webServer(() => {});
  await close();
  expect((await fetchWith([host], url)).text).toContain("ECONNREFUSED");
});

it("stops reading an endless answer", async () => {
  const { url, host } = await webServer((_, response) => {
    const pour = () => response.write("x".repeat(1_000_000));
    response.on("drain", pour);
    pour();
  });
  expect((await fetchWith([host], url)).text).toMatch(/^x{50000}\n\[The page goes on/);
});

it("gives up on a server that stalls", async () => {
  const { url } = await webServer((_, response) => response.write("a"));
  expect((await fetchPage(new URL(url), { seconds: 0.1 })).text).toContain("did not answer in full");
});

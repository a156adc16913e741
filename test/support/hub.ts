import { createHash } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import { onTestFinished } from "vitest";

/**
 * A model hub on loopback that has these files in every repository, and points to a second server for their bytes.
 * `serve(response, bytes, number)` may send those in its own way. `status` refuses every request.
 */
export async function modelHub(
  files,
  { serve = (response, bytes) => response.end(bytes), ranges = true, status } = {},
) {
  const requests = [];
  const downloads = [];
  const storage = await listening((request, response) => {
    const bytes = files[decodeURIComponent(request.url.slice(1))];
    const start = ranges ? Number(/\d+/.exec(request.headers.range ?? "0")) : 0;
    response.writeHead(start > 0 ? 206 : 200, { "content-length": bytes.length - start });
    serve(response, bytes.subarray(start), downloads.push(request.headers));
  });
  const tree = Object.entries(files).map(([path, bytes]) => {
    return { path, size: bytes.length, lfs: { oid: createHash("sha256").update(bytes).digest("hex") } };
  });
  const url = await listening((request, response) => {
    requests.push(request.headers);
    const [, path] = request.url.split("/resolve/main/");
    if (status) response.writeHead(status).end();
    else if (path) response.writeHead(302, { location: `${storage}/${path}` }).end();
    else response.end(JSON.stringify(tree));
  });
  return { url, requests, downloads };
}

async function listening(handler) {
  const server = http.createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

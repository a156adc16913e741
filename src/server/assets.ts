import { readdir, readFile } from "node:fs/promises";
import { Hono } from "hono";
import { getMimeType } from "hono/utils/mime";

/** The build puts the panel beside the bundle. */
const FOLDER = new URL("./panel/", import.meta.url);

/** One route for each built file, so that no path from a request ever reaches the file system. */
export async function assetRoutes(): Promise<Hono> {
  const routes = new Hono();
  for (const name of await readdir(FOLDER)) {
    const bytes = new Uint8Array(await readFile(new URL(name, FOLDER)));
    const headers = { "Content-Type": getMimeType(name) ?? "application/octet-stream", "Cache-Control": "no-cache" };
    routes.get(name === "index.html" ? "/" : `/${name}`, (c) => c.body(bytes, 200, headers));
  }
  return routes;
}

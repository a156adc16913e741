import type { ToolResult } from "../engine/ports.ts";
import { decodeText } from "../text/decode.ts";
import { messageOf, underlying } from "../text/errors.ts";
import { count, headline } from "../text/text.ts";

const MAX_BYTES = 5 * 1024 * 1024;
const MAX_CHARACTERS = 50_000;
const MAX_ERROR_CHARACTERS = 1000;
const MAX_REDIRECTS = 10;
const TEXT_TYPE = /^text\/|json|xml|yaml|javascript|toml|x-sh/;
const HEADERS = { accept: "text/markdown, text/html;q=0.9, */*;q=0.8", "user-agent": "Waymark" };

/** The address, or why it cannot be fetched. */
export function webAddress(text: string): URL | string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    return `${headline(text, 200)} is not a web address. Give a whole one that starts with http:// or https://.`;
  }
  return url.username || url.password ? "An address with a user name or password in it is not fetched." : url;
}

/** A page as readable text. It talks to the address's own host and to no other. */
export async function fetchPage(
  url: URL,
  { signal, seconds = 30 }: { signal?: AbortSignal; seconds?: number },
): Promise<ToolResult> {
  const timeout = AbortSignal.timeout(seconds * 1000);
  try {
    return await follow(url, signal ? AbortSignal.any([signal, timeout]) : timeout);
  } catch (error) {
    if (timeout.aborted) return failure(`${url} did not answer in full within ${count(seconds, "second")}.`);
    return failure(`${url} could not be fetched: ${messageOf(underlying(error)) || "the connection failed"}.`);
  }
}

function failure(text: string): ToolResult {
  return { ok: false, text };
}

async function follow(start: URL, signal: AbortSignal): Promise<ToolResult> {
  let url = start;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await fetch(url, { headers: HEADERS, redirect: "manual", signal });
    const location = response.headers.get("location");
    if (response.status < 300 || response.status > 399 || !location) return readResponse(url, response);
    await response.body?.cancel();
    const next = webAddress(new URL(location, url).href);
    if (typeof next === "string") return failure(`${start} redirects to what cannot be fetched. ${next}`);
    if (next.host !== start.host) {
      return failure(`${start} redirects to another host, so it was not followed. To go on, fetch ${next}`);
    }
    url = next;
  }
  return failure(`${start} redirects more than ${MAX_REDIRECTS} times.`);
}

async function readResponse(url: URL, response: Response): Promise<ToolResult> {
  const type = response.headers.get("content-type")?.toLowerCase() ?? "";
  const bytes = await readBody(response);
  const body = decodeText(bytes, /charset=["']?([\w-]+)/.exec(type)?.[1]);
  const binary = body === undefined || (!TEXT_TYPE.test(type) && /^(image|audio|video|font)\/|pdf|zip/.test(type));
  const isHtml = type.includes("html") || (type === "" && /^\s*<(!doctype|html)/i.test(body ?? ""));
  const text = binary ? "" : isHtml ? await readableText(body, url) : body;
  if (!response.ok) {
    const status = `${response.status} ${response.statusText}`.trim();
    return failure(`${url} answered ${status}.\n${text.slice(0, MAX_ERROR_CHARACTERS)}`.trim());
  }
  if (binary) return failure(`${url} is not text (${type || "unknown type"}).`);
  if (text.trim() === "") return { ok: true, text: "[The page has no text. It may need JavaScript.]" };
  if (text.length <= MAX_CHARACTERS && bytes.length < MAX_BYTES) return { ok: true, text };
  const start = text.slice(0, MAX_CHARACTERS).replace(/\p{Cs}$/u, "");
  return { ok: true, text: `${start}\n[The page goes on; only its start is shown.]` };
}

async function readBody({ body }: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    length += chunk.length;
    if (length >= MAX_BYTES) break;
  }
  return Buffer.concat(chunks, Math.min(length, MAX_BYTES));
}

async function readableText(html: string, url: URL): Promise<string> {
  const { convert } = await import("html-to-text");
  const headings = ["h1", "h2", "h3", "h4", "h5", "h6"];
  const skipped = ["head", "title", "script", "style", "template", "svg", "img", "nav"];
  return convert(html, {
    wordwrap: false,
    limits: { maxDepth: 200 },
    selectors: [
      ...headings.map((selector) => ({ selector, options: { uppercase: false } })),
      ...skipped.map((selector) => ({ selector, format: "skip" })),
      {
        selector: "a",
        options: { hideLinkHrefIfSameAsText: true, pathRewrite: (href: string) => linkFrom(url, href) },
      },
      { selector: "table", format: "dataTable", options: { uppercaseHeaderCells: false, maxColumnWidth: 200 } },
    ],
  });
}

function linkFrom(page: URL, href: string): string {
  return !href.startsWith("#") && URL.canParse(href, page.href) ? new URL(href, page).href : href;
}

import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";

const MAX_BODY_MIB = 64;

/** Any port, so that the panel works through a forwarded one. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/;

export const contentPolicy: MiddlewareHandler = secureHeaders({
  strictTransportSecurity: false,
  xFrameOptions: "DENY",
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    fontSrc: ["'self'"],
    connectSrc: ["'self'"],
    // Pasted images are previewed from their own bytes.
    imgSrc: ["'self'", "data:"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
    requireTrustedTypesFor: ["'script'"],
  },
});

/** The Host check stops DNS rebinding. The Origin check stops requests from every other page, local ones included. */
export const ownPageOnly: MiddlewareHandler = (c, next) => {
  const host = c.req.header("host")?.toLowerCase() ?? "";
  if (!LOOPBACK_HOST.test(host))
    throw new HTTPException(403, { message: "The panel answers only at 127.0.0.1 and localhost." });
  const origin = c.req.header("origin");
  if (origin !== undefined && origin !== `http://${host}`)
    throw new HTTPException(403, { message: "The panel does not answer other pages." });
  return next();
};

export function requireToken(token: string): MiddlewareHandler {
  const expected = digest(token);
  return (c, next) => {
    const given = c.req.header("authorization")?.match(/^Bearer +(.+)$/i)?.[1] ?? c.req.query("token") ?? "";
    c.header("Cache-Control", "no-store");
    if (timingSafeEqual(digest(given), expected)) return next();
    c.header("WWW-Authenticate", "Bearer");
    throw new HTTPException(401, {
      message: "The token is missing or wrong. Open the address that `waymark web` printed.",
    });
  };
}

const refuseLargeBody = bodyLimit({
  maxSize: MAX_BODY_MIB * 2 ** 20,
  onError: () => {
    throw new HTTPException(413, { message: `The request is larger than ${MAX_BODY_MIB} MiB.` });
  },
});

/**
 * Limits the body's size. Hono copies a request that states no length, and the Node adapter's lightweight request
 * cannot be copied, so it is first replaced by a real `Request`.
 */
export const limitBody: MiddlewareHandler = (c, next) => {
  const { url, method, headers } = c.req.raw;
  if (!headers.has("content-length") && c.req.raw.body)
    c.req.raw = new Request(url, { method, headers: [...headers], body: c.req.raw.body, duplex: "half" });
  return refuseLargeBody(c, next);
};

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

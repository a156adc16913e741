import { createLogin } from "./auth/login.js";

/** A request is `{ path, address, now, password }`, with `now` in milliseconds. */
export function createApp() {
  const routes = { "/login": createLogin(), "/health": () => ({ status: 200 }) };
  // Checks that apply before a route belong here.
  return (request) => routes[request.path]?.(request) ?? { status: 404 };
}

import type { Route } from "../http/events.ts";

/** What a provider's package is given. Nothing is left for it to look up in `process.env`. */
export interface Connection {
  name: string;
  baseURL: string;
  apiKey: string | undefined;
  route: Route;
}

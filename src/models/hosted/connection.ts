import type { Route } from "../http/events.ts";

/** What a hosted backend needs. Every value is passed explicitly, so that no provider package reads `process.env`. */
export interface Connection {
  name: string;
  baseURL: string;
  apiKey: string | undefined;
  /** The server is the provider's own, and not a gateway or another that speaks its protocol. */
  isOfficial: boolean;
  route: Route;
}

import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, WaymarkError } from "../text/errors.ts";

export const LOOPBACK = "127.0.0.1";
const USUAL_PORT = 7420;

/** Listens on loopback and gives the port. With none named, it takes the usual one, or else any that is free. */
export async function listen(server: Server, port?: number): Promise<number> {
  try {
    await once(server.listen(port ?? USUAL_PORT, LOOPBACK), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if (port === undefined) return listen(server, 0);
    const taken = error instanceof Error && "code" in error && error.code === "EADDRINUSE";
    const cause = taken ? `Port ${port} is already in use` : `Cannot listen on port ${port} (${messageOf(error)})`;
    throw new WaymarkError("invalid", `${cause}. Name another with --port, or use --port 0 for any free one.`);
  }
}

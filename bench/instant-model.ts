import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export type Move = [tool: string, args: Record<string, unknown>];

export interface Exchange {
  /** When the request had arrived, and when its answer left, as `performance.now()`. */
  arrived: number;
  answered: number;
  bytes: number;
}

export const FINISH: Move = ["finish", { outcome: "completed", summary: "Done." }];

/** A Chat Completions server on loopback that answers at once, with the move for the request's number. */
export async function instantModel(
  moveAt: (nth: number, body: string) => Move,
): Promise<{ url: string; exchanges: Exchange[]; close(): void }> {
  const exchanges: Exchange[] = [];
  const server = createServer(async (request, response) => {
    // A question about the model, such as its size, is no move.
    if (request.method !== "POST") return void response.writeHead(404).end();
    const body = await text(request);
    const arrived = performance.now();
    const stream = streamOf(moveAt(exchanges.length, body), exchanges.length, body.length);
    exchanges.push({ arrived, answered: performance.now(), bytes: Buffer.byteLength(body) });
    response.writeHead(200, { "content-type": "text/event-stream" }).end(stream);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    exchanges,
    close: () => server.close(),
  };
}

function streamOf([name, args]: Move, nth: number, length: number): string {
  const input = JSON.stringify({ progress: "Working", next_moves: [name], ...args });
  const call = { index: 0, id: `call_${nth}`, type: "function", function: { name, arguments: input } };
  const chunks = [
    { choices: [{ index: 0, delta: { role: "assistant", tool_calls: [call] } }] },
    {
      choices: [{ index: 0, delta: {}, finish_reason: "tool_calls" }],
      usage: { prompt_tokens: Math.round(length / 4), completion_tokens: 20 },
    },
  ];
  return [...chunks.map((chunk) => JSON.stringify(chunk)), "[DONE]"].map((data) => `data: ${data}\n\n`).join("");
}

import * as z from "zod";
import type { Coded } from "../text/messages/index.ts";

// What the panel and its server exchange about connecting a model. A key only ever goes to the server.

export const KEYED_PROVIDERS = ["anthropic", "openai", "google", "openrouter"] as const;

const text = z.string().trim().max(8000);

/** With no `address`, the provider's usual one. With no `key`, the stored one, if that was given for this server. */
export const serverFormSchema = z.object({
  provider: z.enum([...KEYED_PROVIDERS, "ollama", "openai-compatible"]),
  address: text.optional(),
  key: text.optional(),
});
export const connectFormSchema = serverFormSchema.extend({ name: text.min(1).max(200) });

export type ServerForm = z.infer<typeof serverFormSchema>;
export type ConnectForm = z.infer<typeof connectFormSchema>;

export interface ConnectState {
  connected?: { provider: ServerForm["provider"]; name: string; address: string; hasKey: boolean };
  /** Each provider's usual address, and the names to suggest. */
  providers: { provider: ServerForm["provider"]; address?: string; names: string[] }[];
}

export interface Connected {
  model: string;
  warnings: Coded[];
}

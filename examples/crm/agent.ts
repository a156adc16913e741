import { type Agent, type AgentOptions, createAgent, defineTool } from "waymark";
import * as z from "zod";
import { type Books, PRODUCTS, type Sku } from "./books.ts";

const INSTRUCTIONS = `You handle a small company's invoices and its email to customers.
Look a customer up before you invoice or email them. Always email an invoice after you issue it, with its file. Be brief.
Products: ${JSON.stringify(PRODUCTS)}`;

const address = z.email().toLowerCase();

/** A business agent: four tools over the books, and Waymark's own `remember` for the customers' rules. */
export function crmAgent(books: Books, options: AgentOptions, create = createAgent): Agent {
  const tools = [
    defineTool({
      name: "get_customer_data",
      description: "Returns the rules, invoices and emails of one address.",
      args: z.object({ email: address }),
      readOnly: true,
      // A worker serves every key, so the rules are those of the call's.
      run: async ({ email }, { key = "" }) => ({
        rules: await agent.forKey(key).rules.list({ about: email }),
        ...books.customer(email),
      }),
    }),
    defineTool({
      name: "issue_invoice",
      description: "Makes an invoice. Repeat a SKU for a quantity. The total is before the discount.",
      args: z.object({
        email: address.describe("The customer who buys"),
        skus: z.array(z.enum(Object.keys(PRODUCTS) as Sku[])).min(1),
        discount_percent: z.number().min(0).max(50),
      }),
      run: ({ email, skus, discount_percent }) => books.issue(email, skus, discount_percent),
    }),
    defineTool({
      name: "void_invoice",
      description: "Marks an invoice void.",
      args: z.object({ invoice_id: z.string(), reason: z.string() }),
      run: ({ invoice_id, reason }) => books.void(invoice_id, reason),
    }),
    defineTool({
      name: "send_email",
      description: "Sends an email. files names the invoices' files to attach.",
      args: z.object({
        recipient_email: address,
        subject: z.string(),
        message: z.string(),
        files: z.array(z.string()).default([]),
      }),
      run: (email) => books.send(email),
    }),
  ];
  const agent: Agent = create({ instructions: INSTRUCTIONS, tools, maxMoves: 20, ...options });
  return agent;
}

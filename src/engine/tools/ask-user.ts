import * as z from "zod";
import { optionNamed } from "../../session/requests.ts";
import { askPerson, isAnswer, stopOf } from "../consent/ask.ts";
import { engineTool } from "./engine-tool.ts";

export const askUser = engineTool({
  name: "ask_user",
  description: "Ask the user one question and wait for the answer.",
  args: z.object({ question: z.string().trim().min(1), options: z.array(z.string()).optional() }),
  effect: "lookup",
  modes: ["plan", "agent"],
  final: true,
  async act({ question, options }, { run, pending, end }) {
    const reply = await askPerson(run, pending.call.id, {
      kind: "question",
      question,
      ...(options?.length && { options }),
    });
    if (!isAnswer(reply)) return stopOf(reply);
    if (!reply.text) return end({ ok: true, text: "The user chose not to answer. Use your own judgement." });
    const picked = optionNamed(reply.text.trim(), options);
    return end({ ok: true, text: `The user answers: ${reply.text}${picked ? ` (that option was: ${picked})` : ""}` });
  },
});

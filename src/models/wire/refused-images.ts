import type { ModelHooks, ModelReply, ModelRequest } from "../../engine/ports.ts";
import type { Image } from "../../session/message.ts";
import { say } from "../../text/messages/index.ts";
import type { Source } from "../backend.ts";
import { failureDetails } from "../failure/details.ts";
import { ModelFailureError } from "../failure/error.ts";
import { quote } from "../failure/explain.ts";
import { mayRefuseImage, nameOf, suspectsIn, without } from "./images.ts";

/** The images that one model has refused. They are left out of the conversation that holds them, and of no other. */
export class RefusedImages {
  private readonly refused = new WeakSet<Image>();

  constructor(private readonly source: Source) {}

  /** Where the server refuses an image, finds out which by sending the request again without it. */
  async send(
    whole: ModelRequest,
    hooks: ModelHooks,
    send: (request: ModelRequest) => Promise<ModelReply>,
  ): Promise<ModelReply> {
    const request = without(whole, (image) => this.refused.has(image));
    let refusal: unknown;
    for (const suspects of [[], ...suspectsIn(request)]) {
      try {
        const reply = await send(without(request, (image) => suspects.includes(image)));
        for (const image of suspects) {
          this.refused.add(image);
          const said = quote(failureDetails(refusal), this.source);
          hooks.notice(say("image_refused", { model: this.source.id, image: nameOf(image), said }));
        }
        return reply;
      } catch (error) {
        if (error instanceof ModelFailureError || !mayRefuseImage(failureDetails(error))) throw error;
        refusal ??= error;
      }
    }
    throw refusal;
  }
}

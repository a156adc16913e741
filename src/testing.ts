export type { Replier, Script, ScriptedModel, ScriptedReply, ScriptOptions } from "./models/scripted/model.ts";
export { scriptedModel } from "./models/scripted/model.ts";
export type { ScriptedMessage, ScriptedRequest } from "./models/scripted/request.ts";

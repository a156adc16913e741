export type { Replier, Script, ScriptedModel, ScriptedReply, ScriptOptions } from "./models/scripted.ts";
export { scriptedModel } from "./models/scripted.ts";
export type { ScriptedMessage, ScriptedRequest } from "./models/scripted-request.ts";

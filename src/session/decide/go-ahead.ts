const WORDS = [
  "y|yes|yep|yeah|ok|okay|sure|go|go ahead|go on|proceed|start|do it|implement|implement it|implement the plan|apply|apply it",
  "approved?|lgtm|looks good|sounds good|please|let'?s go",
  "да|ага|ок|окей|хорошо|давай|делай|начинай|поехали|вперёд|вперед|приступай|выполняй",
  "sim|pode|pode ir|pode seguir|vai|vamos|siga|prossiga|comece|implemente|está bem|tudo bem",
  "sí|si|vale|adelante|oui|vas-y|d'accord|ja|los|tak|так|好|好的|是|开始|はい|네",
];

const GO_AHEAD = new RegExp(`^(?:(?:${WORDS.join("|")})(?:[\\s,.!。！👍]+|$))+$`, "iu");

/** Whether a message says nothing but "yes, go on". */
export function isGoAhead(text: string): boolean {
  return text.length <= 60 && GO_AHEAD.test(text.trim());
}

import type { Answer, Need } from "./events.ts";

export interface Choice {
  label: string;
  answer: Answer;
}

const TYPED_DECISIONS = new Map([
  ["y", true],
  ["yes", true],
  ["n", false],
  ["no", false],
]);

/** The answers that a face offers for a request. A question takes any text besides. */
export function choicesFor(need: Need): Choice[] {
  switch (need.kind) {
    case "question":
      return (need.options ?? []).map((text) => ({ label: text, answer: { approved: true, text } }));
    case "amendment":
      return either("Accept", "Reject");
    case "outside": {
      const label = `Always allow ${need.prefixes.join(", ")} in this project`;
      const always = need.prefixes.length > 0 ? [{ label, answer: { approved: true, always: true } }] : [];
      return either("Allow once", "Don't allow").toSpliced(1, 0, ...always);
    }
    case "host":
    case "secret":
    case "tool":
      return either("Allow", "Don't allow");
    case "limits":
      return either("Keep the changes", "Revert them");
    case "rerun":
      return either("Do it again", "Don't");
    case "download":
      return either("Download", "Not now");
    case "trust":
      return either("Trust them", "Go on without them");
  }
}

/** What text means when it is typed at a request. A number picks an option; words other than a yes decline. */
export function typedAnswer(need: Need, text: string): Answer {
  if (need.kind === "question") {
    const choices = choicesFor(need);
    const numbered = /^\d+$/.test(text) ? choices[Number(text) - 1] : undefined;
    return (choices.find(({ label }) => label === text) ?? numbered)?.answer ?? { approved: true, text };
  }
  const approved = TYPED_DECISIONS.get(text.toLowerCase());
  return approved === undefined ? { approved: false, text } : { approved };
}

function either(approve: string, reject: string): Choice[] {
  return [
    { label: approve, answer: { approved: true } },
    { label: reject, answer: { approved: false } },
  ];
}

export interface Sampling {
  temperature: number;
  topP?: number;
  topK?: number;
  repeatPenalty: false | { penalty: number; presencePenalty: number };
}

/** A penalty would spoil the exact copying that an edit needs. */
const USUAL: Sampling = { temperature: 0.4, repeatPenalty: false };

/** What its makers advise with thinking off, without which it tends to loop. A `penalty` of 1 is none. */
const QWEN_3_5: Sampling = {
  temperature: 0.7,
  topP: 0.8,
  topK: 20,
  repeatPenalty: { penalty: 1, presencePenalty: 1.5 },
};

/**
 * By the architecture that the model's file names, since the file may have any name. A `temperature` that the
 * engine asks for, to have a whole file copied, comes with no penalty.
 */
export function samplingFor(architecture: string, temperature?: number): Sampling {
  if (temperature !== undefined) return { ...USUAL, temperature };
  return architecture.startsWith("qwen35") ? QWEN_3_5 : USUAL;
}

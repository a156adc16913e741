import { WaymarkError } from "../../text/errors.ts";

/** A quantization of a model on Hugging Face. */
export interface HubRef {
  repo: string;
  quant: string;
}

export const DEFAULT_REF: HubRef = { repo: "unsloth/Qwen3.5-4B-GGUF", quant: "Q4_K_M" };

const HUB_NAME = /^(?:hf:|hf\.co\/)(\w[\w.-]*\/\w[\w.-]*)(?::(\w[\w.-]*))?$/i;

/** Reads what follows `local/`: nothing, `hf:OWNER/REPO:QUANT`, or the path of a file. */
export function refOf(name: string): HubRef | { file: string } {
  if (name === "") return DEFAULT_REF;
  const [, repo, quant = DEFAULT_REF.quant] = HUB_NAME.exec(name) ?? [];
  if (repo) return { repo, quant: quant.toUpperCase() };
  if (!/^hf:/i.test(name)) return { file: name };
  throw new WaymarkError("invalid", `"local/${name}" names no model: write it as local/hf:OWNER/REPO:QUANT.`);
}

export function isDefault({ repo, quant }: HubRef): boolean {
  return repo === DEFAULT_REF.repo && quant === DEFAULT_REF.quant;
}

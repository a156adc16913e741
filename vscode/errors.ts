import { window } from "vscode";
import { messageOf } from "../src/text/errors.ts";

/** Runs what the user asked for, and says why if it fails. */
export async function reportingErrors(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    void window.showErrorMessage(plain(messageOf(error)));
  }
}

/** A notification makes a link of `[text](command:…)`, and a file's name can hold that. */
export function plain(text: string): string {
  return text.replaceAll("](", "] (");
}

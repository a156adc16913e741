/** Something that happened, in plain words. A face chooses a colour or a mark by the tone. */
export interface Wording {
  tone: "plain" | "good" | "warning" | "bad";
  text: string;
  details: string[];
}

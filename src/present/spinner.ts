const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";

export const FRAME_MS = 100;

/** What a spinner shows after that many milliseconds. */
export function spinnerAt(milliseconds: number): string {
  return FRAMES.charAt(Math.floor(milliseconds / FRAME_MS) % FRAMES.length);
}

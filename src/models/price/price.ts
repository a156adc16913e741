/** In US dollars for a million tokens. The cache's reads and writes cost as much as `input` unless they are given. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

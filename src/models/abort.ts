/** Ends a wait on an abort, even where what is waited for pays the signal no heed. */
export function unlessAborted<Value>(work: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    work.finally(() => signal?.removeEventListener("abort", abort)).then(resolve, reject);
  });
}

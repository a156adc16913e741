import { SdkError, SdkErrorCode } from "@modelcontextprotocol/client";

/** Stops waiting after a time-out or an abort. The work itself cannot be cancelled, and goes on. */
export function within<Value>(ms: number, work: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  return new Promise((settle, reject) => {
    const abort = (): void => reject(signal?.reason);
    const timer = setTimeout(() => reject(new SdkError(SdkErrorCode.RequestTimeout, "Timed out")), ms).unref();
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    work
      .finally(() => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", abort);
      })
      .then(settle, reject);
  });
}

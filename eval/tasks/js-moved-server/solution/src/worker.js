export function isOverdue(job, nowMs, { timeoutMs }) {
  return nowMs - job.startedMs > timeoutMs;
}

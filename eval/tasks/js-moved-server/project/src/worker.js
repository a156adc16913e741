export function isOverdue(job, nowMs, { timeout }) {
  return (nowMs - job.startedMs) / 1000 > timeout;
}

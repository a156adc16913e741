export function loadSettings({ timeout = 30, ...given } = {}) {
  return { port: 8080, timeoutMs: timeout * 1000, ...given };
}

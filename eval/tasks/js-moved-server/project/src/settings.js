export function loadSettings(given = {}) {
  return { port: 8080, timeout: 30, ...given };
}

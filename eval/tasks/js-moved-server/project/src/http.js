export function socketOptions(settings) {
  return { port: settings.port, idleMs: settings.timeout * 1000 };
}

export function createLimiter(most, windowMs) {
  const tries = new Map();
  return (key, now) => {
    const recent = (tries.get(key) ?? []).filter((time) => now - time < windowMs);
    const allowed = recent.length < most;
    tries.set(key, allowed ? [...recent, now] : recent);
    return allowed;
  };
}

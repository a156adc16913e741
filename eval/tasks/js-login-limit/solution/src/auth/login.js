import { createLimiter } from "./limit.js";

export function createLogin() {
  const allow = createLimiter(3, 60_000);
  return ({ address, now, password }) => {
    if (!allow(address, now)) return { status: 429 };
    return { status: password === "open sesame" ? 200 : 401 };
  };
}

export function createLogin() {
  return ({ password }) => ({ status: password === "open sesame" ? 200 : 401 });
}

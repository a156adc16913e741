/** What each person pays, in cents. */
export function split(cents, people) {
  if (people.length === 0) throw new Error("Name at least one person.");
  const share = Math.floor(cents / people.length);
  return people.map((name) => ({ name, cents: share }));
}

/** The name that `key` spells, whether in camel, kebab or snake case. */
export function spelledName<Name extends string>(key: string, names: readonly Name[]): Name | undefined {
  return names.find((name) => letters(name) === letters(key));
}

/** The name that `key` is nearest to, if at most `slips` letters are wrong, missing, extra or swapped. */
export function nearestName(key: string, names: readonly string[], slips: number): string | undefined {
  for (let allowed = 0; allowed <= slips; allowed++) {
    const near = names.find((name) => isWithin(letters(key), letters(name), allowed));
    if (near) return near;
  }
  return undefined;
}

function letters(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}

function isWithin(a: string, b: string, slips: number): boolean {
  if (a === b) return true;
  if (slips === 0 || Math.abs(a.length - b.length) > slips) return false;
  const rest = (skipA: number, skipB: number): boolean => isWithin(a.slice(skipA), b.slice(skipB), slips - 1);
  if (a[0] === b[0]) return isWithin(a.slice(1), b.slice(1), slips);
  return rest(1, 1) || rest(1, 0) || rest(0, 1) || (a[0] === b[1] && a[1] === b[0] && rest(2, 2));
}

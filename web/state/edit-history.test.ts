import { expect, it } from "vitest";
import { EditHistory } from "./edit-history.ts";
import { observable } from "./observable.ts";

const deletion = { type: "delete", id: "s1" };
const typed = (title) => ({ type: "reword", id: "s2", title });

it("takes back a discard, then a field's typing as a whole, then what came before", () => {
  const unsaved = observable([]);
  const history = new EditHistory(unsaved);
  history.change([deletion], deletion);
  for (const title of ["A", "AB"]) history.change([deletion, typed(title)], typed(title));
  history.change([]);
  for (const expected of [[deletion, typed("AB")], [deletion], [], []]) {
    history.takeBack();
    expect(unsaved.get()).toEqual(expected);
  }
});

it("does not reach back past a save", () => {
  const unsaved = observable([]);
  const history = new EditHistory(unsaved);
  history.change([deletion], deletion);
  history.change([deletion, typed("A")], typed("A"));
  unsaved.set([]);
  history.change([typed("B")], typed("B"));
  history.takeBack();
  expect([unsaved.get(), history.last()]).toEqual([[], undefined]);
});

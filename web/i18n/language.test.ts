import { expect, it } from "vitest";
import { chooseLanguage } from "./language.ts";
import { ru } from "./ru.ts";

it("takes the first of the browser's languages that it speaks", () => {
  expect([["de", "PT-br", "en"], ["rue"], []].map(chooseLanguage)).toEqual(["pt", "en", "en"]);
});

it("declines Russian numbers", () => {
  expect([1, 2, 5, 11, 21].map(ru.plan.steps)).toEqual(["1 шаг", "2 шага", "5 шагов", "11 шагов", "21 шаг"]);
});

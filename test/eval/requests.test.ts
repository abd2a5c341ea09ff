import { expect, test } from "vitest";
import { passes, REQUESTS } from "./requests.ts";

const outcome = (stored, text = "") => ({ text, stored: { notes: [], todos: [], memory: [], ...stored } });
const todo = (title, done = false) => ({ title, done });

test("a model that only says it is done passes no request", () => {
  expect(REQUESTS.filter((request) => passes(request, outcome(request.has, "Done!")))).toEqual([]);
});

test.each([
  ["both items", { todos: [todo("Water the plants"), todo("Pay rent")] }, true],
  ["one item that names both", { todos: [todo("Rent and plants"), todo("Other")] }, false],
  ["an item twice", { todos: [todo("Rent"), todo("Plants"), todo("Plants")] }, false],
  ["a stray note besides", { todos: [todo("Rent"), todo("Plants")], notes: ["Rent"] }, false],
])("storing %s is judged as such", (_, stored, verdict) => {
  expect(passes({ stores: { todos: [/rent/i, /plants/i] } }, outcome(stored))).toBe(verdict);
});

import { expect, test } from "vitest";
import { plainText } from "../../src/widget/search/plain-text.ts";

test.each([
  ["* **Type**\n\n```ts\nfunction f(): T\n```", "Type function f(): T"],
  ["::: tip\nThe *scheduler* runs [effects](/a#b).\n:::", "The scheduler runs effects."],
  ["Use `**/*.md`, 2 * 3 * 4 and a*b*c", "Use **/*.md, 2 * 3 * 4 and a*b*c"],
])("an excerpt loses its Markdown and keeps its text: %j", (markdown, text) => {
  expect(plainText(markdown)).toBe(text);
});

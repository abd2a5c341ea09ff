import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Recording, replay } from "./recording.ts";

/** Every object in a recorded stream that cites a page, wherever it stands. This shares nothing with the decoders. */
export function citationsIn(folder: string, { file }: Recording) {
  const found: { url: string; title: string }[] = [];
  for (const [, payload] of readFileSync(join(folder, file), "utf8").matchAll(/^data: ?(\{.*\})\s*$/gm)) {
    JSON.parse(payload, (key, value) => {
      const cites = /^(url_citation|web)$/.test(key) || /^(url_citation|web_search_result_location)$/.test(value?.type);
      if (cites && (value?.url ?? value?.uri)) found.push({ url: value.url ?? value.uri, title: value.title });
      return value;
    });
  }
  return found;
}

export async function checkSources(folder: string, recording: Recording) {
  const cited = citationsIn(folder, recording);
  const expected = cited.filter(({ url }, index) => cited.findIndex((other) => other.url === url) === index);
  for (const nextSize of [undefined, () => 1]) {
    const { sources, parts } = await replay(folder, recording, nextSize);
    assert.deepEqual(
      sources,
      expected.map((source) => ({ type: "source", ...source })),
    );
    assert.equal(parts.filter((part) => part.type === "text").length, 1);
  }
}

// How every runtime in a page is timed.

export const OUTPUT_TOKENS = 32;

const WARM_UP = { system: "Be brief.", user: "Hi", maxTokens: 2 };
const TIMED = {
  system: "You write long stories for children, in plain words.",
  user:
    "Write a long story about a lighthouse keeper who hates the sea. She lives on a small island with a cat and a " +
    "radio, and counts the ships that pass. One night in winter the lamp goes out, a fishing boat comes too near the " +
    "rocks, and she has to row out in the storm to warn it. Begin with the morning of that day.",
  maxTokens: OUTPUT_TOKENS,
};

/**
 * `generate(prompt, onText)` writes greedily, and gives how many tokens it `read` and had `written`. Reading lasts
 * until the first text, and writing from there to the last. A short request comes first, so that the wasm is compiled.
 */
export async function time(generate) {
  await generate(WARM_UP, () => {});
  const times = [];
  let text = "";
  const start = performance.now();
  const { read, written } = await generate(TIMED, (piece) => {
    times.push(performance.now());
    text += piece;
  });
  return { read, readMs: times[0] - start, written: written - 1, writtenMs: times.at(-1) - times[0], text };
}

export const toMessages = ({ system, user }) => [
  { role: "system", content: system },
  { role: "user", content: user },
];

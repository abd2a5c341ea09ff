// What every build has in common.

import { resolve } from "node:path";

/** Every browser with `AbortSignal.any` has this syntax. Anything older turns private fields into weak maps. */
export const TARGET = "es2023";
/** The first browsers with `light-dark()`. */
export const CSS_TARGET = ["chrome123", "firefox124", "safari17.5"];
/** For the classic scripts. The minifier folds constants away only while they are still declared `const`. */
export const COMPACT = { topLevelVar: false, generatedCode: { symbols: false } };

export const alias = [
  { find: /^tabloop$/, replacement: resolve(import.meta.dirname, "../src/index.ts") },
  { find: /^tabloop\/(\w+)$/, replacement: resolve(import.meta.dirname, "../src/$1/index.ts") },
];

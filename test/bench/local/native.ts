import { execFileSync } from "node:child_process";
import { OUTPUT_TOKENS } from "./pages/timing.js";

/** About as many as the pages read. */
const PROMPT_TOKENS = 96;

/** Runs llama.cpp's own benchmark, on the CPU. */
export function measureNative(program, model, threads) {
  const flags = { m: model, t: threads, p: PROMPT_TOKENS, n: OUTPUT_TOKENS, r: 1, ngl: 0, o: "json" };
  const args = Object.entries(flags).flatMap(([flag, value]) => [`-${flag}`, `${value}`]);
  const [reading, writing] = JSON.parse(execFileSync(program, args, { stdio: "pipe" }));
  return {
    read: reading.n_prompt,
    readMs: reading.avg_ns / 1e6,
    written: writing.n_gen,
    writtenMs: writing.avg_ns / 1e6,
  };
}

// Scores the local router on a folder with tools.json and queries.json: npm run bench:router -- DIR
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { defineTool, toSpec } from "../../src/tools/define.ts";
import { jsonSchema } from "../../src/tools/json-schema.ts";
import { validate } from "../../src/tools/schema.ts";
import { rankTools } from "../../src/worker/context/rank.ts";

const OFFERED = 5;
const TARGET = 0.86;
const CHARS_PER_TOKEN = 4;

const folder = process.argv[2];
if (!folder) throw new Error("Name the folder with tools.json and queries.json: npm run bench:router -- DIR");
const read = (name) => JSON.parse(readFileSync(join(folder, name), "utf8"));

const tools = read("tools.json").map(({ name, description, input }) =>
  defineTool({ name, description, input: jsonSchema(input), run() {} }),
);
// A schema is compiled when it is first used.
for (const { input } of tools) await validate(input, {});
const specs = tools.map(toSpec);
console.log(`defineTool accepts all ${specs.length} schemas`);

function timed(work) {
  const start = performance.now();
  return { result: work(), ms: performance.now() - start };
}

const indexing = timed(() => rankTools("", specs));
const rankings = read("queries.json").map(({ query, tools: needed }) => {
  const { result: offered, ms } = timed(() => rankTools(query, specs).slice(0, OFFERED));
  return { offered, ms, isHit: needed.every((name) => offered.some((tool) => tool.name === name)) };
});

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const recall = (rows) => mean(rows.map(({ isHit }) => Number(isHit)));
const percent = (share) => `${(share * 100).toFixed(1)}%`;
const half = (parity) => percent(recall(rankings.filter((_, i) => i % 2 === parity)));
const tokens = (offered) => Math.round(JSON.stringify(offered).length / CHARS_PER_TOKEN);
const routed = Math.round(mean(rankings.map(({ offered }) => tokens(offered))));
const times = rankings.map(({ ms }) => ms).sort((a, b) => a - b);
const quantile = (share) => times[Math.floor(times.length * share)].toFixed(2);

console.log(`All needed tools among ${OFFERED}: ${percent(recall(rankings))} of ${rankings.length} queries`);
console.log(`  even queries, on which the weights were chosen: ${half(0)}; odd queries, held out: ${half(1)}`);
console.log(
  `Tokens of tool declarations, at ${CHARS_PER_TOKEN} characters each: ${routed} instead of ${tokens(specs)}, ` +
    `${percent(1 - routed / tokens(specs))} saved`,
);
console.log(
  `A ranking: median ${quantile(0.5)} ms, p95 ${quantile(0.95)} ms; indexing, once: ${indexing.ms.toFixed(0)} ms`,
);

if (recall(rankings) < TARGET) {
  console.error(`That is below the target of ${percent(TARGET)}.`);
  process.exitCode = 1;
}

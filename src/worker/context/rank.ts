import { isObject, type Json } from "../../core/json.ts";
import { byScore, createIndex, tokenize } from "../../core/search.ts";
import type { ToolSpec } from "../../core/tool.ts";

/** Common in requests but rare in descriptions, so BM25 would give them a high weight. */
const FILLER =
  "a an the and or of to in on at for with by from as is are was be it its this that these i me my you your we " +
  "can could would will do please also then what which how want need like";

/** Where a request may turn from one task to the next. */
const CLAUSE_END = /[.?!;]\s|[。？！；，\n]|\b(?:and|also|then)\b/;
const MAX_CLAUSES = 50;

/** How much a tool's name and description count again, beside its whole text. */
const HEADING_WEIGHT = 0.5;
/** Keeps a clause that matches nothing well from promoting its best tool. */
const WEAK_CLAUSE = 0.2;
/** Puts the best tool of one clause before the runners-up of another. */
const WINNER_WEIGHT = 1.5;

type Scorer = (text: string) => number[];

const scorers = new WeakMap<readonly ToolSpec[], Scorer>();

/** The tools that have anything in common with `query`, best first. The index is kept for as long as the array is. */
export function rankTools(query: string, tools: readonly ToolSpec[]): ToolSpec[] {
  const score = scorers.get(tools) ?? createScorer(tools);
  scorers.set(tools, score);

  const whole = score(query);
  const top = Math.max(...whole) || 1;
  // Each clause is also scored alone, or the many tools that suit a request's wordiest task would crowd out the others.
  let byClause = whole.map(() => 0);
  for (const clause of query.split(CLAUSE_END, MAX_CLAUSES)) {
    const scores = score(clause);
    const best = Math.max(...scores);
    const winner = scores.indexOf(best);
    const scale = best + WEAK_CLAUSE * top;
    byClause = scores.map((value, i) =>
      Math.max((value / scale) * (i === winner ? WINNER_WEIGHT : 1), byClause[i] ?? 0),
    );
  }
  const totals = whole.map((value, i) => value / top + (byClause[i] ?? 0));
  return byScore(tools, totals).slice(0, totals.filter(Boolean).length);
}

function createScorer(tools: readonly ToolSpec[]): Scorer {
  const filler = new Set(tokenize(FILLER));
  const termsOf = (text: string) => tokenize(text).filter((term) => !filler.has(term) && /\D/.test(term));
  const headings = tools.map(({ name, description }) => termsOf(`${name} ${description}`));
  const byHeading = createIndex(headings);
  const byAll = createIndex(tools.map(({ input }, i) => termsOf(wordsIn(input)).concat(headings[i] ?? [])));
  return (text) => {
    const terms = termsOf(text);
    const heading = byHeading(terms);
    return byAll(terms).map((value, i) => value + HEADING_WEIGHT * (heading[i] ?? 0));
  };
}

/** A schema's names, descriptions and choices, without its keywords. */
function wordsIn(schema: Json | undefined): string {
  if (typeof schema !== "object" || !schema) return "";
  const {
    description,
    properties,
    enum: choices,
    const: only,
  } = isObject(schema) ? schema : ({} as Record<string, Json>);
  return [description, choices, only, Object.keys(properties ?? {}), Object.values(schema).map(wordsIn)]
    .flat()
    .filter((words) => typeof words === "string")
    .join(" ");
}

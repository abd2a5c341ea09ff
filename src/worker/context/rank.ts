import { isObject, type Json } from "../../core/json.ts";
import { byScore, contentTerms, createIndex } from "../../core/search.ts";
import type { ToolSpec } from "../../core/tool.ts";
import { aboveAverage, mean, type Similarity } from "./similarity.ts";

/** Where a request may turn from one task to the next. */
const CLAUSE_END = /[.?!;]\s|[。？！；，\n]|\b(?:and|also|then)\b/;
const MAX_CLAUSES = 50;
/** Each clause that is embedded delays the request. */
const MAX_EMBEDDED_CLAUSES = 6;

/** How much a tool's name and description count again, beside its whole text. */
const HEADING_WEIGHT = 0.5;
/** Keeps a clause that matches nothing well from promoting its best tool. */
const WEAK_CLAUSE = 0.2;
/** Puts the best tool of one clause before the runners-up of another. */
const WINNER_WEIGHT = 1.5;
/** How much meaning counts beside words. */
const MEANING_WEIGHT = 2;
/** A tool is as near as the mean of this many of its texts, so that one which only shares a topic does not decide. */
const NEAREST_TEXTS = 3;

type Scorer = (text: string) => number[];

const scorers = new WeakMap<readonly ToolSpec[], Scorer>();

/** The tools that have a word in common with `query`, best first. The index is kept for as long as the array is. */
export function rankTools(query: string, tools: readonly ToolSpec[]): ToolSpec[] {
  return withScore(tools, scoreWords(query, tools));
}

/** The same, joined by those that are near `query` in meaning. If the embedder fails or is late, words alone decide. */
export async function rankToolsByMeaning(
  query: string,
  tools: readonly ToolSpec[],
  similarity: Similarity | undefined,
  waitMs?: number,
): Promise<ToolSpec[]> {
  const words = scoreWords(query, tools);
  const meaning = similarity && query.trim() ? await scoreMeaning(query, tools, similarity, waitMs) : undefined;
  return withScore(
    tools,
    words.map((value, i) => value + MEANING_WEIGHT * (meaning?.[i] ?? 0)),
  );
}

/** What an embedder reads of a tool. */
export function textsOf({ name, description, prompts = [] }: ToolSpec): string[] {
  return [`${name}: ${description}`, ...prompts];
}

function withScore(tools: readonly ToolSpec[], scores: number[]): ToolSpec[] {
  return byScore(tools, scores).slice(0, scores.filter(Boolean).length);
}

function scoreWords(query: string, tools: readonly ToolSpec[]): number[] {
  const score = scorers.get(tools) ?? createScorer(tools);
  scorers.set(tools, score);
  return combine(score(query), query.split(CLAUSE_END, MAX_CLAUSES).map(score));
}

async function scoreMeaning(query: string, tools: readonly ToolSpec[], similarity: Similarity, waitMs?: number) {
  const clauses = query.split(CLAUSE_END).filter((clause) => contentTerms(clause).length > 0);
  const queries = [query, ...(clauses.length > 1 ? clauses.slice(0, MAX_EMBEDDED_CLAUSES) : [])];
  const texts = tools.map(textsOf);
  const rows = await similarity({ queries, texts: texts.flat(), group: "tools", waitMs });
  const [whole, ...byClause] = (rows ?? []).map((row) => {
    const nearestOf = ({ length }: string[]) => row.splice(0, length).sort((a, b) => b - a);
    return aboveAverage(texts.map((own) => mean(nearestOf(own).slice(0, NEAREST_TEXTS))));
  });
  return whole && combine(whole, byClause.length > 0 ? byClause : [whole]);
}

/** Each clause also counts alone, or the many tools that suit a request's wordiest task would crowd out the others. */
function combine(whole: number[], clauses: number[][]): number[] {
  const top = Math.max(...whole) || 1;
  let byClause = whole.map(() => 0);
  for (const scores of clauses) {
    const best = Math.max(...scores);
    const winner = scores.indexOf(best);
    const scale = best + WEAK_CLAUSE * top;
    byClause = scores.map((value, i) =>
      Math.max((value / scale) * (i === winner ? WINNER_WEIGHT : 1), byClause[i] ?? 0),
    );
  }
  return whole.map((value, i) => value / top + (byClause[i] ?? 0));
}

function createScorer(tools: readonly ToolSpec[]): Scorer {
  const termsOf = (text: string) => contentTerms(text).filter((term) => /\D/.test(term));
  const headings = tools.map((tool) => termsOf(textsOf(tool).join(" ")));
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

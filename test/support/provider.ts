import { afterEach, beforeEach, expect } from "vitest";
import { startProviderServer } from "./provider-server.ts";

export const KEY = "sk-test-0123456789abcdef";

/** A fresh strict server for each test, which fails the test if it had to refuse a request. */
export function useProvider(options = { key: KEY }) {
  const provider = { server: undefined };
  beforeEach(async () => {
    provider.server = await startProviderServer(options);
  });
  afterEach(async () => {
    await provider.server.close();
    expect(provider.server.refused).toEqual([]);
  });
  return provider;
}

/** An `answer` that gives these in turn, and the last one from then on. */
export function inTurn(...answers) {
  return (seen) => {
    const answer = answers.length > 1 ? answers.shift() : answers[0];
    return typeof answer === "function" ? answer(seen) : answer;
  };
}

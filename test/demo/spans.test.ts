import { expect, test } from "vitest";
import { emptyHistory, record } from "../../demo/playground/history.ts";
import { toRuns } from "../../demo/playground/spans.ts";

const user = (createdAt, more) => ({
  id: "u",
  role: "user",
  createdAt,
  parts: [{ type: "text", text: "Hi" }],
  ...more,
});
const step = (createdAt, ...parts) => ({ id: "s", role: "assistant", createdAt, parts });
const call = (state, startedAt, endedAt) => ({ type: "tool", state, startedAt, endedAt });

/** Each step as the model's span, then its calls'. */
const spans = (run) =>
  run.steps.map(({ answer, calls }) => [answer, ...calls.map(({ span }) => span)].map((s) => s && [s.from, s.to]));

test("a step begins when the slowest call of the one before has ended", () => {
  const messages = [user(1000), step(1100, call("done", 1100, 1900), call("done", 1100, 1300)), step(2000)];
  const [run] = toRuns({ messages, status: "idle" }, 9000);
  expect(spans(run)).toEqual([
    [
      [0, 100],
      [100, 900],
      [100, 300],
    ],
    [[900, 1000]],
  ]);
  expect(run.length).toBe(1000);
});

test("what is under way grows with the clock, but not in a paused chat", () => {
  const messages = [user(1000), step(1100, call("running", 1100))];
  expect(toRuns({ messages, status: "running" }, 1500)[0].length).toBe(500);
  expect(toRuns({ messages, status: "paused" }, 1500)[0].length).toBe(100);
  expect(spans(toRuns({ messages: [user(1000), step(1000)], status: "running" }, 1500)[0])).toEqual([[[0, 500]]]);
});

test("a denied call takes no time, and the wait for the person is not put down to the model", () => {
  const messages = [user(1000), step(1100, call("denied", undefined, 5000)), step(5200)];
  expect(spans(toRuns({ messages, status: "idle" }, 9000)[0])).toEqual([
    [
      [0, 100],
      [4000, 4000],
    ],
    [[4000, 4200]],
  ]);
});

test("a queued message has no run until its turn, which begins when the last one ends", () => {
  expect(toRuns({ messages: [user(1000), user(1050, { queued: true })], status: "running" }, 1500)).toHaveLength(1);
  const messages = [user(1000), step(2000), user(1050), step(2300)];
  expect(spans(toRuns({ messages, status: "idle" }, 9000)[1])).toEqual([[[0, 300]]]);
});

/** The runs after the timeline has seen each of these `[time, status, ...messages]`. */
function watch(...moments) {
  let snapshot = { status: "idle", messages: [] };
  let history = emptyHistory();
  for (const [now, status, ...messages] of moments) {
    const next = { status, messages, ...(status === "failed" && { error: { code: "auth" } }) };
    history = record(history, snapshot, next, now);
    snapshot = next;
  }
  return toRuns(snapshot, 99_000, history);
}

test("a failure keeps its mark after Try again, and the wait before that is not put down to the model", () => {
  const [run] = watch(
    [1000, "running", user(1000), step(1000)],
    [1200, "failed", user(1000)],
    [1300, "failed", user(1000)],
    [61_000, "running", user(1000), step(61_000)],
    [61_500, "idle", user(1000), step(61_500)],
  );
  expect(run.failures).toEqual([{ at: 200, code: "auth", afterSteps: 0 }]);
  expect(spans(run)).toEqual([[[60_000, 60_500]]]);
});

test("a run that failed out of sight is marked after its last step", () => {
  const [run] = watch([9000, "failed", user(1000), step(1100, call("done", 1100, 1400))]);
  expect(run.failures).toEqual([{ at: 400, code: "auth", afterSteps: 1 }]);
});

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Json, Snapshot } from "tabloop";
import type { History } from "./history.ts";
import { type Span, spanOfAll, type TimedCall, type TimedRun, toRuns } from "./spans.ts";

/** A shorter run is not stretched to the full width, so that it looks as quick as it was. */
const LEAST_AXIS_MS = 1000;

/** A program can make thousands of calls. This many are drawn at first, and each press of the button doubles it. */
const CHILD_ROWS = 8;

/** Every run of a chat, the latest first, with a bar for each answer of the model and each call. */
export function Timeline({ snapshot, history }: { snapshot: Snapshot; history: History }) {
  const isCalling = snapshot.messages.at(-1)?.parts.some((part) => part.type === "tool" && part.state === "running");
  useFrames(snapshot.status === "running" || (snapshot.status === "approval" && !!isCalling));
  const runs = toRuns(snapshot, Date.now(), history);
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => list.current?.scrollTo(0, 0), [runs.length]);

  return (
    <section class="timeline pane" aria-labelledby="timeline-title">
      <header>
        <h2 id="timeline-title">Timeline</h2>
        <p class="legend" aria-hidden="true">
          <span data-kind="model">Model</span> <span data-kind="done">Call</span> <span data-kind="error">Error</span>
        </p>
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it. */}
      <div class="runs" ref={list} tabIndex={0}>
        {runs.toReversed().map((run) => (
          <RunChart key={run.id} run={run} />
        ))}
        {!runs.length && (
          <p class="empty">Each step appears here as it happens. Bars that overlap are calls that run at once.</p>
        )}
      </div>
    </section>
  );
}

function RunChart({ run }: { run: TimedRun }) {
  const axis = Math.max(run.length, LEAST_AXIS_MS);
  const failuresAfter = (steps: number) =>
    run.failures
      .filter(({ afterSteps }) => afterSteps === steps)
      .map(({ at, code }) => (
        <div key={at} class="row failure" data-kind="error">
          <span class="name">Failed: {code}</span>
          <Bar span={{ from: at, to: at }} axis={axis} />
          <span class="time">at {duration(at)}</span>
        </div>
      ));
  return (
    <article class="run">
      <h3>
        <span>{run.prompt}</span> <span class="time">{duration(run.length)}</span>
      </h3>
      {failuresAfter(0)}
      <ol>
        {run.steps.map(({ id, answer, calls }, index) => (
          <li key={id}>
            <div class="row" data-kind="model">
              <span class="name">Step {index + 1}</span>
              <Bar span={answer} axis={axis} />
              <span class="time">{duration(answer.to - answer.from)}</span>
            </div>
            {calls.map((timed) => (
              <CallTree key={timed.call.callId} {...timed} axis={axis} />
            ))}
            {failuresAfter(index + 1)}
          </li>
        ))}
      </ol>
    </article>
  );
}

type CallProps = TimedCall & { axis: number };

function CallTree(props: CallProps) {
  const { made, axis } = props;
  const [most, setMost] = useState(CHILD_ROWS);
  const rest = made.slice(most);
  return (
    <>
      <CallRow {...props} />
      {made.length > 0 && (
        <div class="made">
          {made.slice(0, most).map((timed) => (
            <CallTree key={timed.call.callId} {...timed} axis={axis} />
          ))}
          {rest.length > 0 && (
            <button type="button" class="row" data-kind="done" onClick={() => setMost(most * 2)}>
              <span class="name">{rest.length} more</span>
              <Bar span={spanOfAll(rest)} axis={axis} />
            </button>
          )}
        </div>
      )}
    </>
  );
}

function CallRow({ call, span, axis }: CallProps) {
  const result = call.error ?? call.output;
  return (
    <details class="call">
      <summary class="row" data-kind={call.state}>
        <span class="name">{call.name}</span>
        <Bar span={span} axis={axis} />
        <span class="time">{span && call.startedAt ? duration(span.to - span.from) : call.state}</span>
        <span class="brief">
          {show(call.input)}
          {result !== undefined && ` → ${show(result)}`}
        </span>
      </summary>
      <dl>
        <dt>Input</dt>
        <dd>{show(call.input, 2)}</dd>
        <dt>{call.error ? "Error" : "Result"}</dt>
        <dd>{show(result, 2)}</dd>
      </dl>
    </details>
  );
}

function Bar({ span, axis }: { span: Span | undefined; axis: number }) {
  const share = (ms: number) => `${(100 * ms) / axis}%`;
  return (
    <span class="track">
      {span && <span class="bar" style={{ left: share(span.from), width: share(span.to - span.from) }} />}
    </span>
  );
}

/** Draws again at every frame while `active`, so that bars grow between snapshots. */
function useFrames(active: boolean): void {
  const [time, setTime] = useState(0);
  useEffect(() => {
    if (!active) return undefined;
    const frame = requestAnimationFrame(setTime);
    return () => cancelAnimationFrame(frame);
  }, [active, time]);
}

function duration(ms: number): string {
  return ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
}

function show(value: Json | undefined, indent?: number): string {
  return typeof value === "string" ? value : (JSON.stringify(value, null, indent) ?? "…");
}

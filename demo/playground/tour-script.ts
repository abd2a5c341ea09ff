// The tour's script. Its words and its calls are fixed; every figure in its answers comes from a tool's result.

import type { ModelRequest } from "tabloop";
import { type ScriptedStep, scriptedModel } from "tabloop/testing";

type Result = { text: string; isError: boolean };

export interface Stop {
  title: string;
  prompt: string;
  /** Each step is given the results of the one before. */
  steps: ((...results: Result[]) => ScriptedStep)[];
}

const RESTARTED =
  "The page was reloaded while the timers ran. Those that had ended kept their results, and the others started again. Choose this stop again to see all three at once.";

const PROGRAM = `const zones = await tools.list_zones({ area: "Europe" });
const offsets = await Promise.all(
  zones.map((timeZone) => tools.get_offset({ timeZone })),
);
return { zones: zones.length, times: new Set(offsets).size };`;

export const STOPS: Stop[] = [
  {
    title: "Parallel calls",
    prompt: "Run timers of 1, 2 and 3 seconds.",
    steps: [
      () => ({ calls: [1, 2, 3].map((seconds) => ({ name: "run_timer", input: { seconds } })) }),
      (...results) => {
        const timers: { startedAt: number; endedAt: number }[] = results.map(({ text }) => JSON.parse(text));
        const sum = timers.reduce((total, { startedAt, endedAt }) => total + endedAt - startedAt, 0);
        const starts = timers.map(({ startedAt }) => startedAt);
        const ends = timers.map(({ endedAt }) => endedAt);
        // A timer that a reload cuts short starts again, after the others have ended.
        if (Math.max(...starts) > Math.min(...ends)) return RESTARTED;
        const span = Math.max(...ends) - Math.min(...starts);
        return `The timers add up to ${inSeconds(sum)}, yet all were done in **${inSeconds(span)}**. The calls of one step run at once.`;
      },
    ],
  },
  {
    title: "A corrected mistake",
    prompt: "What time is it in Tokyo?",
    steps: [
      () => ({ calls: [{ name: "get_time_in", input: { timeZone: "Tokyo" } }] }),
      () => ({
        text: "The tool's schema refused that, and said what to change.",
        calls: [{ name: "get_time_in", input: { timeZone: "Asia/Tokyo" } }],
      }),
      (time) => `By your device's clock, it is **${time.text}** in Tokyo.`,
    ],
  },
  {
    title: "An approval",
    prompt: "Give this page another colour.",
    steps: [
      () => {
        const colour = document.documentElement.dataset.accent === "violet" ? "green" : "violet";
        return {
          text: "This changes something, so it waits for you.",
          calls: [{ name: "paint_page", input: { colour } }],
        };
      },
      ({ text, isError }) => (isError ? "You did not allow it, so the tool never ran." : `You allowed it. ${text}`),
    ],
  },
  {
    title: "A reload in mid-run",
    prompt: "Reload the page, then carry on.",
    steps: [
      () => ({ text: "This ends the page, its worker and all that is in memory.", calls: [{ name: "reload_page" }] }),
      () => ({ calls: [{ name: "get_page_age" }] }),
      ({ text }) =>
        `This page was **${JSON.parse(text).seconds} s** old when that call ran. The run began before it, and went on from its journal.`,
    ],
  },
  {
    title: "A program",
    prompt: "How many different times is it in Europe?",
    steps: [
      () => ({
        text: "That takes a call for each zone, so a program makes them.",
        calls: [{ name: "run_code", input: { code: PROGRAM } }],
      }),
      ({ text }) => {
        const { zones, times } = JSON.parse(text).value;
        return `Europe's ${zones} time zones show **${times} different times**. The program ran in a sandbox, and a model would read only those two numbers.`;
      },
    ],
  },
];

const OFF_SCRIPT =
  "I am a script, and know only the five stops of the tour. To ask anything else, choose **Your model**.";

const inSeconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

function nextStep({ turns }: ModelRequest): ScriptedStep {
  const asked = turns.findLastIndex(({ role }) => role === "user");
  const prompt = turns[asked]?.parts.find((part) => part.type === "text")?.text;
  const results = turns.at(-1)?.parts.flatMap((part) => (part.type === "call" ? part.result : [])) ?? [];
  const step = STOPS.find((stop) => stop.prompt === prompt)?.steps[turns.length - 1 - asked];
  try {
    return step?.(...results) ?? OFF_SCRIPT;
  } catch {
    // A call that was stopped has no figures to quote.
    return "That stop was cut short. Choose it again to see all of it.";
  }
}

export const tourModel = scriptedModel(nextStep, { id: "scripted", delayMs: 35 });

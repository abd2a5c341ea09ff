import { expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";

const world = useBrowser();

test("a scripted run goes through the worker, tells its events, and is there after a reload", async () => {
  const page = await world.open();
  const { result, events } = await page.evaluate(async () => {
    const clock = defineTool({ name: "get_time", description: "The time.", readOnly: true, run: () => "12:00" });
    const model = scriptedModel([{ text: "Looking.", calls: [{ name: "get_time" }] }, "It is noon."]);
    const run = createAgent({ model, tools: [clock] })
      .chat("a")
      .send("Time?");
    const events = [];
    for await (const event of run) events.push(event.type);
    return { result: await run, events };
  });
  expect(result).toMatchObject({ status: "done", text: "It is noon." });
  expect(events.filter((type, i) => type !== events[i - 1])).toEqual([
    ...["step_start", "text", "call_start", "call_update", "call_end", "step_end"],
    ...["step_start", "text", "step_end", "run_end"],
  ]);
  expect(page.workers()).toHaveLength(1);

  await page.reload();
  const saved = await page.evaluate(async () => {
    const chat = createAgent().chat("a");
    await chat.ready;
    return [transcript(chat.getSnapshot()), callsIn(chat.getSnapshot())];
  });
  expect(saved).toMatchObject([
    ["user: Time?", "assistant: Looking.", "assistant: It is noon."],
    [{ name: "get_time", state: "done", output: "12:00" }],
  ]);
});

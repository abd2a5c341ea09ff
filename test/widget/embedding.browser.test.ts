import { expect, test } from "vitest";
import { ask, press, scriptTag, sees, useWidget } from "./widget.ts";

const world = useWidget();

test("one tag gives a launcher, whose worker starts when it is opened", async () => {
  const page = await world.visit(scriptTag(world.owner()));
  expect(page.workers()).toHaveLength(0);
  await press(page, "Open the assistant");
  await ask(page, "Hi");
  await sees(page, "OK");
});

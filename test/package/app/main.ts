import { createAgent, defineTool, type HostedModel } from "tabloop";
import { lintTools } from "tabloop/testing";
import "tabloop/widget";
import * as v from "valibot";

const add = defineTool({
  name: "add_numbers",
  description: "Add two numbers. Use it for any sum.",
  input: v.object({
    a: v.pipe(v.number(), v.description("The first")),
    b: v.pipe(v.number(), v.description("The second")),
  }),
  run: ({ a, b }) => a + b,
});

// @ts-expect-error: if the package's types had become `any`, this would pass.
defineTool({ name: "typed", description: "Typed.", input: v.object({ a: v.number() }), run: ({ b }) => b });

const model: HostedModel = JSON.parse(decodeURIComponent(location.hash.slice(1)));
const element = document.createElement("tabloop-chat");
element.agent = createAgent({ model, tools: [add] });
document.body.append(element);

const { text } = await element.agent.chat().send("What is 2 + 3?");
document.title = [text, ...lintTools([add]).map((finding) => finding.message)].join();

// The smallest real use, for its size.
import * as v from "valibot";
import { createAgent, defineTool } from "../../dist/index.js";

const weather = defineTool({
  name: "get_weather",
  description: "Get the weather in a city.",
  input: v.object({ city: v.string() }),
  run: ({ city }) => `Sunny in ${city}`,
});

createAgent({ model: { provider: "ollama", id: "qwen3" }, tools: [weather] })
  .chat()
  .send("What is the weather in Oslo?");

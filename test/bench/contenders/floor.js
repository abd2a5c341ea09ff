// The floor: a bare loop on the page's thread. It validates nothing, saves nothing and survives nothing.

const parameters = { type: "object", properties: { text: { type: "string" } }, required: ["text"] };
const tools = [{ type: "function", function: { name: "work", description: "Do the work.", parameters } }];

async function ask(baseUrl, messages, onText) {
  const body = JSON.stringify({ model: "bench", stream: true, messages, tools });
  const response = await fetch(`${baseUrl}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body,
  });
  const message = { role: "assistant", content: "", tool_calls: [] };
  let rest = "";
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const frames = (rest + text).split("\n\n");
    rest = frames.pop();
    for (const frame of frames) {
      if (frame === "data: [DONE]") continue;
      const { delta } = JSON.parse(frame.slice(6)).choices[0];
      if (delta.content) {
        message.content += delta.content;
        onText(delta.content);
      }
      for (const { index, ...call } of delta.tool_calls ?? []) {
        if (call.id) message.tool_calls[index] = call;
        else message.tool_calls[index].function.arguments += call.function.arguments;
      }
    }
  }
  return message;
}

globalThis.prepare = (baseUrl, work) => async (onText) => {
  const messages = [{ role: "user", content: "Go" }];
  for (;;) {
    const message = await ask(baseUrl, messages, onText);
    if (message.tool_calls.length === 0) return;
    const results = message.tool_calls.map(async ({ id, function: call }) => ({
      role: "tool",
      tool_call_id: id,
      content: await work(JSON.parse(call.arguments)),
    }));
    messages.push(message, ...(await Promise.all(results)));
  }
};

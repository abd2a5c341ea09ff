import { createAgent } from "tabloop";
import { codeTool } from "tabloop/code";
import { scriptedModel } from "tabloop/testing";

const code = 'return files.rows("a.csv").reduce((sum: number, row) => sum + Number(row.n), 0)';
const model = scriptedModel([{ calls: [{ name: "run_code", input: { code } }] }, "Done."]);
const chat = createAgent({ model, tools: [codeTool()] }).chat();
await chat.send(["Add up", new File(["n\n2\n3"], "a.csv")]);
const call = chat.getSnapshot().messages.flatMap(({ parts }) => parts.filter((part) => part.type === "tool"))[0];
document.title = JSON.stringify(call.output ?? call.error);

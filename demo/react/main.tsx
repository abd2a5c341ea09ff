// Tabloop in React. To run it: npx vite, then open /demo/react/.
/** @jsxImportSource react */

import { StrictMode, useSyncExternalStore } from "react";
import { createRoot } from "react-dom/client";
import { type Chat, createAgent, defineTool, type Part } from "tabloop";
import { scriptedModel } from "tabloop/testing";
import * as v from "valibot";

const setTitle = defineTool({
  name: "set_title",
  description: "Change this tab's title. Use it when the user asks for that.",
  input: v.object({ title: v.string() }),
  needsApproval: true,
  run({ title }) {
    document.title = title;
    return "The title is changed.";
  },
});

// In a real app this is a model such as { provider: "anthropic", id }.
const model = scriptedModel(
  ({ turns }) => {
    const [part] = turns.at(-1)?.parts ?? [];
    if (part?.type === "text") return { calls: [{ name: "set_title", input: { title: part.text } }] };
    return `The tool said: ${part?.type === "call" && part.result.text}`;
  },
  { delayMs: 50 },
);

// Outside any component, so that there is one agent however often React renders.
const agent = createAgent({ name: "react-example", model, tools: [setTitle] });

function App({ chat }: { chat: Chat }) {
  const { messages, status, error } = useSyncExternalStore(chat.subscribe, chat.getSnapshot, chat.getSnapshot);
  // A run's failure is drawn from the snapshot.
  const send = (form: FormData) => void chat.send(String(form.get("message"))).catch(() => {});

  return (
    <main>
      <h1>Tabloop in React</h1>
      <p>The model is scripted: it asks to make your message the title of this tab.</p>
      <ol>
        {messages.map(({ id, role, parts }) => (
          <li key={id}>
            <b>{role}: </b>
            {parts.map((part) => draw(part, chat))}
          </li>
        ))}
      </ol>
      {error && <p role="alert">{error.message}</p>}
      <form action={send}>
        <input name="message" aria-label="Message" required />
        <button type="submit">Send</button>
        <button type="button" onClick={chat.stop} disabled={status === "idle" || status === "failed"}>
          Stop
        </button>
      </form>
    </main>
  );
}

function draw(part: Part, chat: Chat) {
  if (part.type !== "tool") return part.type === "text" ? part.text : null;
  return (
    <span key={part.callId}>
      <code>{part.name}</code> ({part.state}){" "}
      {part.state === "approval" && (
        <>
          <button type="button" onClick={() => chat.approve(part.callId)}>
            Allow
          </button>
          <button type="button" onClick={() => chat.deny(part.callId)}>
            Deny
          </button>
        </>
      )}
    </span>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <App chat={agent.chat("main")} />
  </StrictMode>,
);

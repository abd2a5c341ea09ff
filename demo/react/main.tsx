// A small app on Tabloop. `npm start` serves it at /demo/react/.
/** @jsxImportSource react */

import { StrictMode, useState, useSyncExternalStore } from "react";
import { createRoot } from "react-dom/client";
import { askUserTool, type Chat, createAgent, type Message } from "tabloop";
import { Composer } from "./composer.tsx";
import { sumExpenses } from "./expenses.ts";
import { MessageView } from "./message.tsx";
import { model } from "./script.ts";

// Outside any component, so that there is one agent however often React renders.
const agent = createAgent({ name: "react-expenses", model, tools: [askUserTool(), sumExpenses] });

function App({ chat }: { chat: Chat }) {
  const { messages, status, error } = useSyncExternalStore(chat.subscribe, chat.getSnapshot, chat.getSnapshot);
  const [editing, setEditing] = useState<Message>();

  return (
    <main>
      <h1>Expenses</h1>
      <p className="note">
        Attach a CSV file with the columns date, category and amount, and ask about it. Reload whenever you like. The
        model is scripted: it asks how to group, unless you write “by category”, “by month” or “by day”.
      </p>
      <ol>
        {messages.map((message) => (
          <MessageView key={message.id} chat={chat} message={message} onEdit={setEditing} />
        ))}
      </ol>
      {error && <p role="alert">{error.message}</p>}
      {status === "paused" && (
        <button type="button" onClick={() => chat.resume().catch(() => {})}>
          Continue
        </button>
      )}
      <Composer chat={chat} isBusy={status === "running"} editing={editing} onDone={() => setEditing(undefined)} />
    </main>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <App chat={agent.chat("main")} />
  </StrictMode>,
);

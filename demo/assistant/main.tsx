import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { createAgent } from "tabloop";
import { type LocalModel, localModel } from "tabloop/local";
import { system, tools } from "./assistant.ts";
import { ChatPane } from "./chat-pane.tsx";
import { CloudCard } from "./cloud-card.tsx";
import { Collection, TEXT, TODO } from "./collection.tsx";
import { LocalCard } from "./local-card.tsx";
import { type Cloud, loadSettings, saveSettings } from "./settings.ts";

const VIEWS = ["Chat", "Saved", "Models"] as const;

const settings = loadSettings();
const firstLocal = localModel({ source: settings.source });
/** The cloud when it can be reached, and this device when it cannot. */
const inOrder = (cloud: Cloud | undefined, local: LocalModel) => (cloud ? [cloud, local] : [local]);
const agent = createAgent({ name: "assistant", system, tools, model: inOrder(settings.cloud, firstLocal) });
const [todos, notes, memory] = [agent.memory("todos"), agent.memory("notes"), agent.memory("memory")];

function App({ hasModel }: { hasModel: boolean }) {
  const [cloud, setCloud] = useState(settings.cloud);
  const [local, setLocal] = useState(firstLocal);
  const [view, setView] = useState<(typeof VIEWS)[number]>(hasModel ? "Chat" : "Models");
  const online = useOnline();

  function choose(nextCloud: Cloud | undefined, nextLocal: LocalModel) {
    agent.configure({ model: inOrder(nextCloud, nextLocal) });
    saveSettings({ cloud: nextCloud, source: nextLocal.source });
    setCloud(nextCloud);
    setLocal(nextLocal);
  }

  return (
    <div class="app" data-view={view}>
      <header>
        <img src="icon.svg" alt="" />
        <h1>Assistant</h1>
        <span class="network" role="status" data-online={online}>
          {online ? "Online" : "Offline"}
        </span>
      </header>
      <nav>
        {VIEWS.map((name) => (
          <button key={name} type="button" name={name} aria-current={view === name} onClick={() => setView(name)}>
            {name}
          </button>
        ))}
      </nav>
      <ChatPane agent={agent} />
      <aside class="saved" aria-label="Saved">
        <Collection title="To-dos" noun="to-do" memory={todos} kind={TODO} hint="Remind me to water the plants" />
        <Collection title="Notes" noun="note" memory={notes} kind={TEXT} hint="Save a note: the gate code is 4711" />
        <Collection title="Memory" noun="fact" memory={memory} kind={TEXT} hint="Remember that I am vegetarian" />
      </aside>
      <aside class="models" aria-label="Models">
        <LocalCard model={local} onChange={(next) => choose(cloud, next)} />
        <CloudCard agent={agent} cloud={cloud} onChange={(next) => choose(next, local)} />
      </aside>
    </div>
  );
}

function useOnline(): boolean {
  const [online, setOnline] = useState(navigator.onLine);
  useEffect(() => {
    const leave = new AbortController();
    for (const type of ["online", "offline"]) {
      addEventListener(type, () => setOnline(navigator.onLine), { signal: leave.signal });
    }
    return () => leave.abort();
  }, []);
  return online;
}

render(<App hasModel={Boolean(settings.cloud) || (await firstLocal.cached())} />, document.body);

// The dev server has no service worker, and a plain http page cannot have one.
navigator.serviceWorker?.register("service-worker.js").catch(() => console.info("This page will not open offline."));

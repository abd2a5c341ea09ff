// The screen of saved chats.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ChatInfo } from "tabloop";
import { Button } from "../button.tsx";
import { useWidget } from "../context.ts";
import { download } from "../download.ts";
import { Notice } from "../notice.tsx";
import { pickFiles } from "../pick-files.ts";
import { format } from "../strings/index.ts";
import { ChatRow } from "./chat-row.tsx";

const PAGE = 50;

export function ChatList({ currentId, onOpen }: { currentId: string | undefined; onOpen(id: string): void }) {
  const { strings } = useWidget();
  const [query, setQuery] = useState("");
  const [most, setMost] = useState(PAGE);
  const chats = useChats(query);
  const search = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLUListElement>(null);

  function showMore() {
    // The button may be about to go.
    list.current?.children[most - 1]?.querySelector("button")?.focus();
    setMost(most + PAGE);
  }

  return (
    <div class="screen padded">
      <input
        ref={search}
        type="search"
        placeholder={strings.search}
        aria-label={strings.search}
        onInput={({ currentTarget }) => setQuery(currentTarget.value)}
      />
      <ul ref={list} class="chats grow">
        {chats?.slice(0, most).map((chat) => (
          <ChatRow
            key={chat.id}
            chat={chat}
            isCurrent={chat.id === currentId}
            onOpen={() => onOpen(chat.id)}
            onSubmit={() => search.current?.focus()}
          />
        ))}
        {chats?.length === 0 && <li class="last">{strings.noChats}</li>}
        {chats && chats.length > most && (
          <li class="last">
            <Button label={strings.earlier} onClick={showMore} />
          </li>
        )}
      </ul>
      <ImportExport />
    </div>
  );
}

/** The chats that match, kept up to date with every tab. */
function useChats(query: string): ChatInfo[] | undefined {
  const { agent, report } = useWidget();
  const [chats, setChats] = useState<ChatInfo[]>();
  useLayoutEffect(() => {
    let isCurrent = true;
    const load = () => agent.chats.search(query).then((found) => isCurrent && setChats(found), report);
    const unsubscribe = agent.chats.subscribe(load);
    return () => {
      isCurrent = false;
      unsubscribe();
    };
  }, [agent, query]);
  return chats;
}

function ImportExport() {
  const { agent, strings, report } = useWidget();
  const [imported, setImported] = useState<number>();

  async function exportAll() {
    download(new File([await agent.export()], "chats.json", { type: "application/json" }));
  }

  function importAll([file]: File[]) {
    report(undefined);
    setImported(undefined);
    if (file) agent.import(file).then(({ chats }) => setImported(chats), report);
  }

  return (
    <>
      {imported !== undefined && <Notice text={format(strings.imported, imported)} />}
      <div class="row end">
        <Button label={strings.import} onClick={() => pickFiles({ accept: ".json" }, importAll)} />
        <Button label={strings.export} onClick={() => exportAll().catch(report)} />
      </div>
    </>
  );
}

import type { Change, PageSide, Remote, WorkerSettings, WorkerSide } from "../core/bridge.ts";
import { AgentError } from "../core/errors.ts";
import type { Draft } from "../core/journal.ts";
import { checkKey, listModels } from "../providers/models.ts";
import { streamModel } from "../providers/stream.ts";
import { exportAll, importAll } from "../store/archive.ts";
import { CHAT_STORES, listChats, removeChat, renameChat } from "../store/chats.ts";
import { Database } from "../store/database.ts";
import { journalStore } from "../store/journals.ts";
import { deleteKey, loadKey, saveKey } from "../store/keys.ts";
import { memoryStore } from "../store/memory.ts";
import { LiveChat } from "./chat/live-chat.ts";
import { leaseLock, webLock } from "./driver/lock.ts";
import type { Environment } from "./environment.ts";

/** What the tabs of one agent tell each other. A `commit` without a chat may concern any. */
type News = Change | { type: "commit"; chatId?: string } | { type: "draft"; chatId: string; draft: Draft };

/** How long a provider gets to list its models, or to say what it thinks of a key. */
const QUESTION_MS = 30_000;

/** The worker's side of one agent. */
export function createService(settings: WorkerSettings, page: Remote<PageSide>): Omit<WorkerSide, "start"> {
  const name = `tabloop:${settings.name}`;
  const database = new Database(name);
  const channel = new BroadcastChannel(name);
  const liveChats = new Map<string, Promise<LiveChat>>();
  let network = new AbortController();

  /** Does something with an open chat, or with all. One that failed to open has said so already. */
  const withChats = async (chatId: string | undefined, work: (chat: LiveChat) => unknown) => {
    const open = chatId === undefined ? [...liveChats.values()] : [liveChats.get(chatId)];
    await Promise.all(open.map((chat) => chat?.then(work, () => {})));
  };

  const hear = async (news: News) => {
    if (news.type === "commit") await withChats(news.chatId, (chat) => chat.wake());
    else if (news.type === "draft") await withChats(news.chatId, (chat) => chat.hear(news.draft));
    else void page.changed(news);
  };
  channel.onmessage = ({ data }: MessageEvent<News>) => hear(data);

  /** Tells every tab, this one too. */
  const publish = async (...news: News[]) => {
    for (const each of news) channel.postMessage(each);
    await Promise.all(news.map(hear));
  };

  const memory = memoryStore(database, (collection) => publish({ type: "memory", collection }));

  const environment = (chatId: string): Environment => ({
    chatId,
    settings,
    page,
    memory,
    streamModel,
    store: journalStore(database, chatId),
    lock: navigator.locks
      ? webLock(JSON.stringify([name, chatId]))
      : leaseLock(database, chatId, settings.pageId, page),
    network: () => network.signal,
    announce(news) {
      channel.postMessage({ ...news, chatId });
      if (news.type === "commit" && news.listed) void publish({ type: "chats" });
    },
  });

  const close = (chatId: string) => {
    void withChats(chatId, (chat) => chat.close());
    liveChats.delete(chatId);
  };

  const question = () => ({ signal: AbortSignal.timeout(QUESTION_MS) });

  return {
    wake(online) {
      if (!online) network.abort(new AgentError("unreachable", "The network went away."));
      else if (network.signal.aborted) network = new AbortController();
      void hear({ type: "commit" });
    },

    async open(chatId, awaited) {
      close(chatId);
      const chat = LiveChat.open(environment(chatId), awaited);
      liveChats.set(chatId, chat);
      await chat;
    },
    close,
    async command(chatId, command) {
      const chat = await liveChats.get(chatId);
      if (!chat) throw new AgentError("closed", "The chat was deleted before this could be saved.");
      return chat.command(command);
    },

    listChats: (search) => listChats(database, search),
    async renameChat(chatId, title) {
      await renameChat(database, chatId, title);
      await publish({ type: "chats" });
    },
    async deleteChat(chatId) {
      await database.write(CHAT_STORES, (transaction) => removeChat(transaction, chatId));
      await publish({ type: "commit", chatId }, { type: "chats" });
    },
    exportAll: () => exportAll(database),
    async importAll(file) {
      const { collections, ...counts } = await importAll(database, typeof file === "string" ? file : await file.text());
      const changes = collections.map((collection): News => ({ type: "memory", collection }));
      await publish({ type: "commit" }, { type: "chats" }, ...changes);
      return counts;
    },

    listMemory: memory.list,
    getMemory: memory.get,
    putMemory: memory.put,
    deleteMemory: memory.delete,

    loadKey: (origin) => loadKey(database, origin),
    listKeys: () => database.read(["keys"], (tx) => tx.objectStore("keys").getAllKeys()),
    saveKey: (origin, key) => (key === undefined ? deleteKey(database, origin) : saveKey(database, origin, key)),
    checkKey: (endpoint, secrets) => checkKey(endpoint, secrets, question()),
    listModels: (endpoint, secrets) => listModels(endpoint, secrets, question()),
  };
}

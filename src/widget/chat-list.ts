// The screen of saved chats.

import type { ChatInfo } from "tabloop";
import type { Context } from "./context.ts";
import { button, fill, h, isComposing, pickFiles } from "./dom.ts";
import { iconButton } from "./icons.ts";
import { notice } from "./notice.ts";
import { format } from "./strings.ts";

const PAGE = 50;

export function chatList(context: Context, currentId: string | undefined, open: (id: string) => void) {
  const { agent, strings, locale, report } = context;
  const search = h("input", {
    type: "search",
    placeholder: strings.search,
    "aria-label": strings.search,
    oninput: load,
  });
  const list = h("ul", "chats grow");
  const outcome = h("div");
  /** Kept while their chats are unchanged, so that a run elsewhere does not end a renaming. */
  let rows = new Map<string, HTMLElement>();
  let most = PAGE;

  async function load() {
    const query = search.value;
    const chats = await agent.chats.search(query).catch(report);
    if (!chats || query !== search.value) return;
    const before = rows;
    rows = new Map();
    for (const chat of chats.slice(0, most)) {
      const key = chat.id + chat.title;
      rows.set(key, before.get(key) ?? row(chat));
    }
    const more = () => {
      most += PAGE;
      [...rows.values()].at(-1)?.querySelector("button")?.focus();
      void load();
    };
    const last = chats.length > most ? button(strings.earlier, more) : chats.length === 0 && strings.noChats;
    fill(list, ...rows.values(), last && h("li", "last", last));
  }

  function row({ id, title, updatedAt }: ChatInfo): HTMLElement {
    const item = h("li", { class: "row", "aria-current": id === currentId && "true" });
    const name = title || strings.image;
    const date = new Date(updatedAt).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
    const opener = h("button", { class: "grow", onclick: () => open(id) }, h("span", {}, name), h("small", {}, date));
    const usual = [opener, iconButton("edit", strings.rename, rename), iconButton("delete", strings.delete, remove)];

    function restore() {
      fill(item, ...usual);
      opener.focus();
    }

    /** Turns the row into a question. */
    function ask(subject: HTMLElement, label: string, act: () => Promise<void>) {
      const cancel = button(strings.cancel, restore);
      const onsubmit = (event: Event) => {
        event.preventDefault();
        restore();
        search.focus();
        act().catch(report);
      };
      const onkeydown = (event: KeyboardEvent) => {
        if (event.key !== "Escape" || isComposing(event)) return;
        event.stopPropagation();
        restore();
      };
      fill(
        item,
        h("form", { class: "row grow", onsubmit, onkeydown }, subject, cancel, h("button", "button primary", label)),
      );
      cancel.focus();
    }

    function rename() {
      const field = h("input", { class: "grow", value: title, required: true, "aria-label": strings.rename });
      ask(field, strings.save, () => agent.chats.rename(id, field.value));
      field.focus();
      field.select();
    }

    function remove() {
      ask(h("span", "grow", name), strings.delete, () => agent.chats.delete(id));
    }

    fill(item, ...usual);
    return item;
  }

  async function exportAll() {
    const href = URL.createObjectURL(new Blob([await agent.export()], { type: "application/json" }));
    h("a", { href, download: "chats.json" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  async function importAll([file]: File[]) {
    fill(outcome);
    if (file) fill(outcome, notice(format(strings.imported, (await agent.import(file)).chats)));
  }

  const transfer = h(
    "div",
    "row end",
    button(strings.import, () => pickFiles({ accept: ".json" }, (files) => importAll(files).catch(report))),
    button(strings.export, () => exportAll().catch(report)),
  );
  return {
    node: h("div", "screen padded", search, list, outcome, transfer),
    focus: () => search.focus(),
    dispose: agent.chats.subscribe(load),
  };
}

// Plays texts into the real widget as answers. The chat is a stand-in, as the worker would join small pieces.

/** Gives the page `show(id, text, isWhole, url?)`, which resolves to the answer's element once all of it is drawn. */
export function installPlayer(page) {
  return page.evaluate(async () => {
    const element = document.querySelector("tabloop-chat");
    const usage = { inputTokens: 0, outputTokens: 0 };
    const listeners = new Set<(snapshot: object) => void>();
    let snapshot = { status: "idle", messages: [], usage };
    const nextTask = () => scheduler.yield();
    element.chat = {
      id: "played",
      ready: Promise.resolve(),
      events: async function* () {},
      getSnapshot: () => snapshot,
      subscribe(listener) {
        listeners.add(listener);
        listener(snapshot);
        return () => listeners.delete(listener);
      },
    };
    while (listeners.size === 0) await new Promise((resolve) => setTimeout(resolve));

    window.show = async (id, text, isWhole, url) => {
      const message = { id, url, role: "assistant", parts: [{ type: "text", text }] };
      snapshot = { status: isWhole ? "idle" : "running", usage, messages: [message] };
      for (const listener of listeners) listener(snapshot);
      await nextTask();
      const answer = element.shadowRoot.querySelector(".text");
      while (answer.ariaBusy) await new Promise((resolve) => setTimeout(resolve));
      return answer;
    };

    /** An answer's markup, without its buttons and the attributes that every element of a kind has. */
    window.markupOf = (answer) => {
      const copy = answer.cloneNode(true);
      for (const button of copy.querySelectorAll(".icon")) button.remove();
      for (const each of copy.querySelectorAll("*")) {
        for (const name of ["title", "rel", "class", "part", "tabindex", "dir"]) each.removeAttribute(name);
      }
      return copy.innerHTML.replaceAll(location.origin, "");
    };

    /** Streams a text in pieces of `size` characters, and calls `onPiece` with the answer's element after each. */
    window.play = async (text, size = Number.POSITIVE_INFINITY, onPiece = () => {}) => {
      const id = crypto.randomUUID();
      for (let end = size; end < text.length; end += size) onPiece(await show(id, text.slice(0, end), false), end);
      return show(id, text, true);
    };
  });
}

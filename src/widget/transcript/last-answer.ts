const ANSWER = "[part~=assistant]:last-child > .text";
const MARK = ":is(.messages, [part~=assistant]:last-child) > .no-answer:last-child > small";
/** Some minutes of speech. The rest can be read in the log. */
const MAX_CHARS = 4000;

/** Calls back with the text of the log's last answer, once all of it is drawn. Returns the function that cancels. */
export function readLastAnswer(log: HTMLElement, callback: (text: string) => void): () => void {
  const observer = new MutationObserver(read);
  function read() {
    if (log.querySelector(`${ANSWER}[aria-busy]`)) return;
    observer.disconnect();
    const blocks = [...log.querySelectorAll<HTMLElement>(`${ANSWER}, ${MARK}`)];
    // biome-ignore lint/performance/useDomNodeTextContent: `textContent` would run blocks and cells together.
    const text = blocks.map((block) => block.innerText).join("\n");
    callback(text.length > MAX_CHARS ? `${text.slice(0, MAX_CHARS)}…` : text);
  }
  observer.observe(log, { subtree: true, attributeFilter: ["aria-busy"] });
  read();
  return () => observer.disconnect();
}

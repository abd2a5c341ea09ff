const ANSWER = "[part~=assistant]:last-child > .text";
const MARK = ":is(.messages, [part~=assistant]:last-child) > .no-answer:last-child > small";

/** Calls back with the text of the log's last answer, once all of it is drawn. Returns the function that cancels. */
export function readLastAnswer(log: HTMLElement, callback: (text: string) => void): () => void {
  const observer = new MutationObserver(read);
  function read() {
    if (log.querySelector(`${ANSWER}[aria-busy]`)) return;
    observer.disconnect();
    const blocks = [...log.querySelectorAll<HTMLElement>(`${ANSWER}, ${MARK}`)];
    // biome-ignore lint/performance/useDomNodeTextContent: `textContent` would run blocks and cells together.
    callback(blocks.map((block) => block.innerText).join("\n"));
  }
  observer.observe(log, { subtree: true, attributeFilter: ["aria-busy"] });
  read();
  return () => observer.disconnect();
}

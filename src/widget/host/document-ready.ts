/** Calls back once the document is parsed and its deferred scripts have run: at once, if that is so already. */
export function whenDocumentReady(callback: () => void): void {
  // `readyState` is "interactive" both while deferred scripts run and after them.
  const [timing] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (document.readyState === "complete" || timing?.domContentLoadedEventStart) callback();
  else document.addEventListener("DOMContentLoaded", () => callback(), { once: true });
}

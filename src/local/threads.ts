/**
 * Threads need a cross-origin isolated page. wllama would take half of the cores, since the other half are often
 * hyperthreads, but that leaves a device with two cores on one thread.
 */
export function threadCount(): number {
  const cores = globalThis.crossOriginIsolated ? navigator.hardwareConcurrency || 1 : 1;
  return Math.max(Math.min(cores, 2), Math.floor(cores / 2));
}

// The downloaded files, in the Cache API: a `put` whose stream fails stores nothing, and a blob is read from disk.

import { AgentError, messageOf } from "../core/errors.ts";
import { after } from "../core/time.ts";

const STALL_MS = 60_000;

export interface DownloadProgress {
  /** In bytes. */
  loaded: number;
  /** Absent if the server does not say. */
  total: number | undefined;
}

interface Transfer {
  /** What an error calls the file. Its URL may hold a token. */
  label: string;
  signal?: AbortSignal;
  /** The size that the file must have. */
  size?: number;
  /** The text that the file must begin with, and the name of that format. */
  format?: { magic: string; name: string };
  onProgress?(progress: DownloadProgress): void;
}

export async function openFiles(): Promise<Files> {
  try {
    return new Files(await caches.open("tabloop-local"));
  } catch {
    throw new AgentError(
      "storage_unavailable",
      "This page has nowhere to keep a local model. Serve it over https or from localhost, and allow it to store data.",
    );
  }
}

export class Files {
  readonly #cache: Cache;

  constructor(cache: Cache) {
    this.#cache = cache;
  }

  async read(key: string): Promise<Blob | undefined> {
    return (await this.#cache.match(toUrl(key)))?.blob();
  }

  async keys(): Promise<string[]> {
    return (await this.#cache.keys()).map(({ url }) => new URL(url).searchParams.get("key") ?? "");
  }

  /** Stores an empty file. */
  mark(key: string): Promise<void> {
    return this.#cache.put(toUrl(key), new Response());
  }

  async delete(key: string): Promise<void> {
    await this.#cache.delete(toUrl(key));
  }

  /** Stores the whole of `from`, or nothing. */
  async save(key: string, from: string | Blob, { label, signal, size, format, onProgress }: Transfer): Promise<Blob> {
    // `put` reports every failure of its stream as a network error, so the cause travels as this signal's reason.
    const failure = new AbortController();
    const ended = AbortSignal.any(signal ? [signal, failure.signal] : [failure.signal]);
    const fail = (code: "unreachable" | "bad_response", why: string) => {
      failure.abort(new AgentError(code, `${label} was not downloaded: ${why}`));
      return failure.signal.reason;
    };
    const watch = () => after(STALL_MS, () => fail("unreachable", "nothing came for a minute. Try again."));
    let unwatch = watch();

    try {
      const response =
        typeof from === "string" ? await fetch(from, { signal: ended, cache: "no-store" }) : new Response(from);
      if (!response.ok || !response.body) {
        throw fail("bad_response", `its server answered ${response.status}. Check its address.`);
      }
      const total = size ?? lengthOf(response);
      let loaded = 0;
      let head = "";
      const checked = new TransformStream<Uint8Array, Uint8Array>({
        transform(chunk, controller) {
          unwatch();
          unwatch = watch();
          if (format && head.length < format.magic.length) {
            head += String.fromCharCode(...chunk.subarray(0, format.magic.length - head.length));
            if (!format.magic.startsWith(head)) throw fail("bad_response", `it is not a ${format.name} file.`);
          }
          loaded += chunk.length;
          onProgress?.({ loaded, total });
          controller.enqueue(chunk);
        },
        flush() {
          unwatch();
          if (!loaded) throw fail("bad_response", "it is empty.");
          if (loaded !== (size ?? loaded)) throw fail("bad_response", `${loaded} of ${size} bytes came. Try again.`);
        },
      });
      await this.#cache.put(toUrl(key), new Response(response.body.pipeThrough(checked, { signal: ended })));
      const blob = await this.read(key);
      if (!blob) throw new DOMException("The browser dropped the file.", "QuotaExceededError");
      return blob;
    } catch (error) {
      if (ended.aborted) throw ended.reason;
      if (error instanceof DOMException && error.name === "QuotaExceededError") {
        throw new AgentError("storage_full", `There is no room for ${label}. Free some space, and try again.`);
      }
      throw fail(
        "unreachable",
        `${messageOf(error)} (the connection failed, or its server does not let this page read it). Try again.`,
      );
    } finally {
      unwatch();
    }
  }
}

export function lengthOf(response: Response): number | undefined {
  // With an encoding, the length is that of the compressed bytes.
  if (!response.ok || response.headers.has("content-encoding")) return undefined;
  return Number(response.headers.get("content-length")) || undefined;
}

/** A cache takes only http(s) URLs as keys. This one is never requested. */
function toUrl(key: string): string {
  return `https://tabloop.invalid/?${new URLSearchParams({ key })}`;
}

import { useEffect, useState } from "preact/hooks";
import { type DownloadProgress, type LocalModel, localModel } from "tabloop/local";

type State = { is: "checking" | "absent" | "ready" } | ({ is: "downloading" } & DownloadProgress);

const megabytes = (bytes: number) => `${Math.ceil(bytes / 1e6).toLocaleString("en")} MB`;

/** Asks before it downloads the local model, shows the progress, and deletes it again. */
export function LocalCard({ model, onChange }: { model: LocalModel; onChange(model: LocalModel): void }) {
  const [state, setState] = useState<State>({ is: "checking" });
  const [size, setSize] = useState<number>();
  const [error, setError] = useState("");

  useEffect(() => {
    let current = true;
    setState({ is: "checking" });
    Promise.all([model.cached(), model.size()]).then(([cached, bytes]) => {
      if (!current) return;
      setState({ is: cached ? "ready" : "absent" });
      setSize(bytes);
    });
    return () => {
      current = false;
    };
  }, [model]);

  async function attempt(action: () => unknown) {
    setError("");
    try {
      await action();
    } catch (failure) {
      if ((failure as Error).name !== "AbortError") setError((failure as Error).message);
    }
  }

  async function download() {
    setState({ is: "downloading", loaded: 0, total: size });
    // Without this, the browser may clear the model and the notes when its disk fills.
    navigator.storage?.persist();
    await attempt(() => model.download({ onProgress: (progress) => setState({ is: "downloading", ...progress }) }));
    setState({ is: (await model.cached()) ? "ready" : "absent" });
  }

  const remove = () => attempt(() => model.delete().then(() => setState({ is: "absent" })));
  const choose = (source: string | File | undefined) => attempt(() => onChange(localModel({ source })));

  return (
    <section class="card" aria-label="On this device">
      <h2>On this device</h2>
      <p>
        <strong>{model.id}</strong> <span class="quiet">{size ? megabytes(size) : "size unknown"}</span>
      </p>
      {state.is === "absent" && (
        <>
          <p class="quiet">
            Download it once, with a 10 MB runtime, and the assistant works with no key and no network. A model this
            small is slow and makes mistakes.
          </p>
          <button type="button" class="primary" onClick={download}>
            {model.source.startsWith("file:") ? "Store" : "Download"} {size ? megabytes(size) : ""}
          </button>
          <details>
            <summary>Use another model</summary>
            <form
              onSubmit={(event) => {
                event.preventDefault();
                choose(String(new FormData(event.currentTarget).get("url")).trim() || undefined);
              }}
            >
              <label>
                URL of a GGUF file <input name="url" type="url" placeholder="Empty for the default" />
              </label>
              <button type="submit">Use this URL</button>
              <label>
                Or a file <input type="file" accept=".gguf" onChange={(e) => choose(e.currentTarget.files?.[0])} />
              </label>
            </form>
          </details>
        </>
      )}
      {state.is === "downloading" && (
        <>
          <progress aria-label="Download" max={state.total} value={state.total && state.loaded} />
          <div class="row">
            <span class="quiet">{state.loaded === state.total ? "Checking…" : megabytes(state.loaded)}</span>
            <button type="button" onClick={model.cancel}>
              Cancel
            </button>
          </div>
        </>
      )}
      {state.is === "ready" && (
        <div class="row">
          <span class="good">Ready to answer offline</span>
          <button type="button" onClick={remove}>
            Delete model
          </button>
        </div>
      )}
      {error && <p role="alert">{error}</p>}
    </section>
  );
}

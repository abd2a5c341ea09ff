// The part of the set-up screen for a visitor with no key. Nothing is fetched until they ask, and the model itself
// not until they have seen its size.

import { useEffect, useState } from "preact/hooks";
import type { LocalModel } from "tabloop/local";
import { useWidget } from "../context.ts";
import { ErrorNotice } from "../notice.tsx";
import { format } from "../strings/index.ts";
import { useFocusRecovery } from "./use-focus-recovery.ts";

type State =
  | { step: "offer"; error?: unknown }
  | { step: "absent"; model: LocalModel; size: number | undefined }
  | { step: "downloading"; model: LocalModel; loaded: number; total?: number }
  | { step: "cached"; model: LocalModel };

export function LocalOffer({ load, onDone }: { load: () => Promise<LocalModel>; onDone(): void }) {
  const { strings, locale, models, saved } = useWidget();
  const [state, setState] = useState<State>({ step: "offer" });
  const section = useFocusRecovery<HTMLDivElement>("button");
  const megabytes = (bytes: number) => `${Math.ceil(bytes / 1e6).toLocaleString(locale)} MB`;

  const attempt = (action: () => Promise<unknown>): Promise<unknown> =>
    action().catch((error) => (error.name === "AbortError" ? attempt(describe) : setState({ step: "offer", error })));

  async function describe() {
    const model = await load();
    setState((await model.cached()) ? { step: "cached", model } : { step: "absent", model, size: await model.size() });
  }

  async function download(model: LocalModel) {
    setState({ step: "downloading", model, loaded: 0 });
    await model.download({
      onProgress: ({ loaded, total }) => setState({ step: "downloading", model, loaded, total }),
    });
    await use();
  }

  async function use() {
    await models.setLocal("chosen");
    // The visitor may have left this screen during the download.
    if (section.current) onDone();
  }

  async function remove(model: LocalModel) {
    await model.delete();
    await models.setLocal(undefined);
    await describe();
  }

  useEffect(() => {
    if (saved.device.get().local) void attempt(describe);
  }, []);

  const action = (label: string, run: () => Promise<unknown>, className = "button") => (
    <button type="button" class={className} onClick={() => attempt(run)}>
      {label}
    </button>
  );

  return (
    <div class="section" ref={section}>
      <strong>{strings.localHeading}</strong>
      {state.step === "offer" && !!state.error && <ErrorNotice error={state.error} />}
      {state.step === "offer" && action(strings.localOffer, describe)}
      {(state.step === "absent" || state.step === "cached") && (
        <p class="muted">{format(strings.localAbout, state.model.id)}</p>
      )}
      {state.step === "absent" &&
        action(format(strings.download, state.size ? megabytes(state.size) : strings.unknownSize), () =>
          download(state.model),
        )}
      {state.step === "downloading" && (
        <div class="row">
          <progress
            class="grow"
            aria-label={state.model.id}
            // After the last byte the model is tried out, which takes an unknown time.
            value={state.total && state.loaded < state.total ? state.loaded / state.total : undefined}
          />
          <small>{megabytes(state.loaded)}</small>
          {action(strings.cancel, async () => state.model.cancel())}
        </div>
      )}
      {state.step === "cached" && (
        <div class="row">
          {action(strings.useLocal, use, "button grow")}
          {action(strings.delete, () => remove(state.model))}
        </div>
      )}
    </div>
  );
}

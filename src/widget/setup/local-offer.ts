// The part of the set-up screen for a visitor with no key. Nothing is fetched until they ask, and the model itself
// not until they have seen its size.

import type { LocalModel } from "tabloop/local";
import type { Context } from "../context.ts";
import { assign, button, type Child, fill, h } from "../dom.ts";
import { errorNotice } from "../notice.ts";
import { format } from "../strings.ts";

export function localOffer(context: Context, load: () => Promise<LocalModel>, done: () => void): HTMLElement {
  const { strings, locale, models, saved } = context;
  const section = h("div", "local");
  const megabytes = (bytes: number) => `${Math.ceil(bytes / 1e6).toLocaleString(locale)} MB`;
  const offer = button(strings.localOffer, () => describe());

  function show(...children: Child[]) {
    const hadFocus = section.matches(":focus-within");
    fill(section, h("strong", {}, strings.localHeading), ...children);
    if (hadFocus) section.querySelector("button")?.focus();
  }

  const fail = (error: Error) => (error.name === "AbortError" ? describe() : show(errorNotice(strings, error), offer));

  async function describe(): Promise<void> {
    try {
      const model = await load();
      const about = h("p", "muted", format(strings.localAbout, model.id));
      if (await model.cached()) {
        const remove = () =>
          model
            .delete()
            .then(() => models.setLocal(undefined))
            .then(describe, fail);
        show(about, h("div", "row", button(strings.useLocal, use, "button grow"), button(strings.delete, remove)));
      } else {
        const size = await model.size();
        const label = format(strings.download, size ? megabytes(size) : strings.unknownSize);
        show(
          about,
          button(label, () => download(model).catch(fail)),
        );
      }
    } catch (error) {
      await fail(error as Error);
    }
  }

  async function download(model: LocalModel) {
    const bar = h("progress", { class: "grow", "aria-label": model.id });
    const amount = h("small");
    show(h("div", "row", bar, amount, button(strings.cancel, model.cancel)));
    await model.download({
      onProgress({ loaded, total }) {
        // Once it is all here, it is tried out, and there is no telling how long that takes.
        assign(bar, { value: total && loaded < total ? loaded / total : undefined });
        amount.textContent = megabytes(loaded);
      },
    });
    await use();
  }

  async function use() {
    await models.setLocal("chosen");
    if (section.isConnected) done();
  }

  show(offer);
  if (saved.device.get().local) void describe();
  return section;
}

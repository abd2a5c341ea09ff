import type { Snapshot } from "tabloop";
import type { Context } from "./context.ts";
import { fill, h, isComposing, pickFiles } from "./dom.ts";
import { iconButton } from "./icons.ts";
import { format } from "./strings.ts";
import { picture } from "./transcript/picture.ts";

const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];

export interface ComposerActions {
  /** Resolves to false if the message was not taken. */
  send(input: (string | File)[]): Promise<boolean>;
  stop(): void;
}

export function composer({ strings, locale, saved, report }: Context, actions: ComposerActions) {
  const images = new Map<File, HTMLElement>();
  const tray = h("div", "row tray");
  const field = h("textarea", {
    rows: 1,
    dir: "auto",
    enterkeyhint: "send",
    placeholder: strings.placeholder,
    "aria-label": strings.message,
    oninput: changed,
    onkeydown(event: KeyboardEvent) {
      if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
      event.preventDefault();
      void submit();
    },
    onpaste(event: ClipboardEvent) {
      // A word processor offers a picture of the text that was copied, beside the text.
      if (!event.clipboardData?.types.includes("text/rtf")) attach(event, event.clipboardData);
    },
  });
  const pick = () => pickFiles({ accept: IMAGE_TYPES.join(), multiple: true }, add);
  const send = iconButton("up", strings.send, submit, "send");
  const stop = iconButton("stop", strings.stop, () => focusing(actions.stop), "stop");
  const usage = h("small", { part: "usage" });
  /** An unseen copy of the text, which makes the field as tall as it needs to be. */
  const sizer = h("div", { "aria-hidden": "true" });

  const box = h(
    "div",
    {
      part: "composer",
      ondragover: (event: DragEvent) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
      ondrop: (event: DragEvent) => attach(event, event.dataTransfer),
    },
    tray,
    h("div", "row", iconButton("image", strings.attach, pick), h("div", "field grow", sizer, field), stop, send),
  );

  function focusing(action: () => unknown) {
    field.focus();
    action();
  }

  function changed() {
    sizer.textContent = `${field.value.slice(0, 2000)} `;
    send.disabled = !field.value.trim() && images.size === 0;
    saved.tab.set({ draft: field.value });
    fill(tray, ...images.values());
  }

  function attach(event: Event, transfer: DataTransfer | null) {
    if (!transfer?.files.length) return;
    event.preventDefault();
    add([...transfer.files]);
  }

  function add(files: File[]) {
    for (const file of files) {
      const remove = iconButton("close", strings.removeImage, () => images.delete(file) && focusing(changed));
      if (IMAGE_TYPES.includes(file.type)) images.set(file, h("div", {}, picture(file, file.name), remove));
      else report(strings.badImage);
    }
    changed();
  }

  async function submit() {
    if (send.disabled) return;
    const [text, files] = [field.value, [...images.keys()]];
    field.value = "";
    images.clear();
    focusing(changed);
    if (await actions.send([...files, text.trim()])) return;
    field.value = text + field.value;
    add(files);
  }

  field.value = saved.tab.get().draft ?? "";
  stop.hidden = true;
  changed();

  return {
    node: h("div", "compose", box, usage),
    field,
    /** Sends this text, and leaves it in the field if it cannot be sent yet. */
    suggest(text: string) {
      field.value = text;
      changed();
      void submit();
    },
    update({ status, usage: { inputTokens, outputTokens, cost } }: Snapshot) {
      stop.hidden = status === "idle" || status === "failed";
      const tokens = inputTokens + outputTokens;
      const dollars = cost ? ` · $${cost.toFixed(cost < 1 ? 4 : 2)}` : "";
      const text = tokens ? format(strings.tokens, tokens.toLocaleString(locale)) + dollars : "";
      if (usage.textContent !== text) usage.textContent = text;
    },
  };
}

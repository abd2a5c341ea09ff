// The screen that connects a model: provider, key, and then the provider's list.

import {
  type AgentError,
  type Endpoint,
  type ModelInfo,
  type Provider,
  type Remember,
  signInWithOpenRouter,
} from "tabloop";
import type { Context } from "../context.ts";
import { button, fill, h } from "../dom.ts";
import { errorNotice } from "../notice.ts";
import { localOffer } from "./local-offer.ts";

/** Each is its provider's name in the SDK, but for case and punctuation. */
const SERVICES = [
  "OpenRouter",
  "Anthropic",
  "OpenAI",
  "Gemini",
  "DeepSeek",
  "Groq",
  "Mistral",
  "xAI",
  "Qwen",
  "Moonshot",
];
const NAMES = [...SERVICES, "Ollama", "LM Studio", "llama.cpp", "vLLM"];
const toProvider = (name: string) => name.toLowerCase().replace(/\W/, "");

export interface SetupOptions {
  /** Why the screen is shown. */
  problem?: unknown;
  /** The visitor has just come back from signing in. */
  signedIn?: boolean;
  done(): void;
}

export function setup(context: Context, { problem, signedIn, done }: SetupOptions) {
  const { agent, models, saved, strings } = context;
  const current = models.current((problem as AgentError | undefined)?.message);
  const option = (value: string, label: string) => h("option", { value }, label);
  const labelled = (label: string, field: HTMLElement) => h("label", {}, h("span", {}, label), field);

  const provider = h(
    "select",
    { onchange: changeProvider },
    ...NAMES.map((name) => option(toProvider(name), name)),
    option("openai-compatible", strings.otherProvider),
  );
  const address = h("input", { inputmode: "url", spellcheck: "false", oninput: reset });
  const key = h("input", { type: "password", autocomplete: "off" });
  const remember = h(
    "select",
    {},
    option("tab", strings.rememberTab),
    option("memory", strings.rememberMemory),
    // Only a secure page can encrypt it.
    isSecureContext && option("device", strings.rememberDevice),
  );
  const list = h("select", { required: true });
  const typedId = h("input", { required: true, spellcheck: "false" });
  const keyName = h("span");
  const fields = {
    privacy: h("p", "muted", strings.privacy),
    provider: labelled(strings.provider, provider),
    fixed: h("strong", {}, current?.baseUrl ?? NAMES.find((name) => toProvider(name) === current?.provider)),
    address: labelled(strings.address, address),
    key: h("label", {}, keyName, key),
    remember: labelled(strings.remember, remember),
    kept: h(
      "div",
      "row",
      h("span", "grow", strings.keyKept),
      button(strings.forget, () => attempt(forget)),
    ),
    list: labelled(strings.model, list),
    typedId: labelled(strings.model, typedId),
    signIn: button(strings.signIn, () => attempt(signIn)),
  };
  const submit = h("button", "button primary");
  const form = h("form", {
    onsubmit(event: Event) {
      event.preventDefault();
      if (!busy) void attempt(offered ? finish : connect);
    },
  });

  let hasKey = false;
  /** Known once the provider has answered. */
  let offered: ModelInfo[] | undefined;
  let complaint = problem ? errorNotice(strings, problem) : undefined;
  let busy = false;
  /** Counts the changes of endpoint, so that a late answer about an earlier one is dropped. */
  let turn = 0;

  function endpoint(): Endpoint {
    if (!models.free && current) return { provider: current.provider, baseUrl: current.baseUrl };
    return { provider: provider.value as Provider, baseUrl: address.value.trim() || undefined };
  }

  function draw() {
    const isService = provider.selectedIndex < SERVICES.length;
    // An owner's endpoint is tried without a key before one is asked for.
    const asksKey = !hasKey && !offered && !(busy && !key.isConnected && !models.free);
    address.required = provider.value === "openai-compatible";
    key.required = isService && !endpoint().baseUrl;
    keyName.textContent = isService || !models.free ? strings.key : strings.optionalKey;
    submit.textContent = busy ? strings.running : offered ? strings.start : strings.connect;
    fill(
      form,
      (asksKey || hasKey) && fields.privacy,
      models.free ? fields.provider : fields.fixed,
      models.free && (!isService || !!address.value) && fields.address,
      asksKey && fields.key,
      asksKey && fields.remember,
      hasKey && fields.kept,
      offered && models.picksModel && (offered.length > 0 ? fields.list : fields.typedId),
      complaint,
      submit,
      asksKey && provider.value === "openrouter" && fields.signIn,
    );
  }

  async function attempt(action: (isCurrent: () => boolean) => Promise<unknown>) {
    const mine = ++turn;
    busy = true;
    complaint = undefined;
    draw();
    const failure = await action(() => mine === turn).then(
      () => undefined,
      (error) => errorNotice(strings, error),
    );
    if (mine !== turn) return;
    busy = false;
    complaint = failure;
    const hadFocus = form.matches(":focus-within");
    draw();
    if (hadFocus && !form.matches(":focus-within")) focus();
  }

  function changeProvider() {
    // What was typed for one provider must not go to another.
    address.value = key.value = "";
    reset();
  }

  /** Starts over for the endpoint as it now is. One that is ready to answer leads straight to its models. */
  function reset() {
    hasKey = false;
    offered = undefined;
    void attempt(async (isCurrent) => {
      // An address that is half typed is no error yet.
      const kept = await agent.keys.has(endpoint()).catch(() => false);
      if (!isCurrent()) return;
      hasKey = kept;
      const mayAsk = kept ? !address.matches(":focus") : !models.free && !agent.keys.needed(endpoint());
      if (mayAsk) await loadModels(isCurrent);
    });
  }

  async function connect(isCurrent: () => boolean) {
    const [target, pasted] = [endpoint(), key.value.trim()];
    await agent.keys.check(target, pasted || undefined).catch(unlessNoList);
    if (!isCurrent()) return;
    if (pasted) {
      await agent.keys.set(target, pasted, { remember: remember.value as Remember });
      saved.device.set({ keyEntered: true });
      if (!isCurrent()) return;
      key.value = "";
      hasKey = true;
    }
    await (models.picksModel ? loadModels(isCurrent) : finish());
  }

  async function loadModels(isCurrent: () => boolean) {
    const found = (models.picksModel && (await agent.models(endpoint()).catch(unlessNoList))) || [];
    if (!isCurrent()) return;
    offered = found;
    fill(list, ...found.map(({ id, name }) => option(id, name ?? id)));
    typedId.value = current?.provider === provider.value ? (current.id ?? "") : "";
    if (found.some(({ id }) => id === typedId.value)) list.value = typedId.value;
  }

  async function finish() {
    const { id = typedId.value, contextWindow, price } = offered?.[list.selectedIndex] ?? {};
    const model = { ...endpoint(), id, contextWindow, price };
    // Tried first, so that a model that the agent refuses is never saved.
    if (models.picksModel) agent.configure({ model });
    await models.choose(models.picksModel ? model : undefined);
    done();
  }

  async function forget() {
    await agent.keys.forget(endpoint());
    hasKey = false;
    offered = undefined;
  }

  function signIn() {
    saved.tab.set({ signingIn: true });
    saved.device.set({ keyEntered: true });
    return signInWithOpenRouter({ remember: remember.value as Remember, baseUrl: endpoint().baseUrl });
  }

  function focus() {
    ([list, typedId, key].find((field) => form.contains(field)) ?? submit).focus();
  }

  const start = signedIn && current?.provider !== "openrouter" ? undefined : current;
  provider.value = start?.provider ?? "openrouter";
  address.value = start?.baseUrl ?? "";
  // The key that is kept, if any, is the one that failed.
  if (problem) draw();
  else reset();

  const local = models.local && localOffer(context, models.local, done);
  return { node: h("div", "screen padded", form, local), focus };
}

/** A server that has no list of models may still chat. */
function unlessNoList(error: AgentError): undefined {
  if (error.status !== 404 && error.status !== 405) throw error;
}

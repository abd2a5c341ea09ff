import { AgentError } from "../core/errors.ts";
import type { Endpoint, ModelInfo, ModelSpec, Secrets } from "../core/model.ts";
import { checkOptions, oneOf, refuse } from "../core/options.ts";
import { keyOf } from "../core/request.ts";
import { needsKey } from "../providers/hosts.ts";
import { cleanKey } from "./clean-key.ts";
import type { Link } from "./link.ts";
import { endpointOf, type KnownModel, secretsOf } from "./models.ts";
import { askToPersist, webStorage } from "./web-storage.ts";

/** How long a key is kept: until the page is left, until the tab is closed, or on this device until it is forgotten. */
export type Remember = "memory" | "tab" | "device";

/** A provider's address, or any model of it. */
export type ProviderRef = Endpoint & Secrets & { id?: string };

/**
 * The user's API keys. Each is bound to the origin that it was given for, and is sent to no other.
 *
 * @example
 * await agent.keys.check({ provider: "anthropic" }, pasted);
 * await agent.keys.set({ provider: "anthropic" }, pasted, { remember: "device" });
 */
export interface Keys {
  /** Cleans a pasted key and keeps it, in place of any other for that origin. `remember` defaults to `"tab"`. */
  set(model: ProviderRef, key: string, options?: { remember?: Remember }): Promise<void>;
  has(model: ProviderRef): Promise<boolean>;
  /** Whether it is known to need one. Local servers and a site's own proxy are tried without. */
  needed(model: ProviderRef): boolean;
  /** Asks the provider about `key`, or about the one that is kept. Rejects with the reason if it will not do. */
  check(model: ProviderRef, key?: string): Promise<void>;
  forget(model: ProviderRef): Promise<void>;
}

const originOf = (endpoint: Required<Endpoint>) => new URL(endpoint.baseUrl).origin;

/** Every secret that this page has, and the models that it was given. */
export class Keyring implements Keys {
  readonly #name: string;
  readonly #link: Link;
  readonly #inMemory = new Map<string, string>();
  /** Models that were configured earlier stay, for the runs that began with them. */
  readonly #models = new Map<string, KnownModel>();

  constructor(name: string, link: Link) {
    this.#name = name;
    this.#link = link;
  }

  set = async (model: ProviderRef, pasted: string, options: { remember?: Remember } = {}): Promise<void> => {
    checkOptions("keys.set()", options, { remember: oneOf("memory", "tab", "device") });
    const { remember = "tab" } = options;
    const origin = originOf(endpointOf(model));
    const key = cleanKey(pasted);
    if (remember === "device" && !crypto.subtle) {
      refuse('Only an https page can encrypt a key for this device. Use remember: "tab".');
    }

    this.#drop(origin);
    this.#inMemory.set(origin, key);
    if (remember === "tab" && !this.#inTab(origin).write(key)) {
      throw new AgentError(
        "storage_unavailable",
        "This browser does not let the site keep data, so the key lasts only until the page is left.",
      );
    }
    await this.#link.call((worker) => worker.saveKey(origin, remember === "device" ? key : undefined));
    // From here on it is read from where it is kept, so that forgetting it on another page holds on this one.
    if (remember !== "memory" && this.#inMemory.get(origin) === key) this.#inMemory.delete(origin);
    if (remember === "device") askToPersist();
  };

  has = async (model: ProviderRef): Promise<boolean> => Boolean((await this.#secrets(model)).apiKey);

  needed = (model: ProviderRef): boolean => needsKey(endpointOf(model));

  check = async (model: ProviderRef, key?: string): Promise<void> => {
    const secrets = await this.#secrets(key === undefined ? model : { ...model, apiKey: cleanKey(key) });
    await this.#link.call((worker) => worker.checkKey(endpointOf(model), secrets));
  };

  forget = async (model: ProviderRef): Promise<void> => {
    const origin = originOf(endpointOf(model));
    this.#drop(origin);
    await this.#link.call((worker) => worker.saveKey(origin, undefined));
  };

  /** All that a user of the agent is given. What follows is for the agent itself. */
  readonly api: Keys = { set: this.set, has: this.has, needed: this.needed, check: this.check, forget: this.forget };

  listModels = async (model: ProviderRef): Promise<ModelInfo[]> => {
    const secrets = await this.#secrets(model);
    return this.#link.call((worker) => worker.listModels(endpointOf(model), secrets));
  };

  learn(models: KnownModel[]): void {
    const keys = models.map(({ spec }) => keyOf(spec));
    models.forEach((model, i) => {
      if (keys.indexOf(keyOf(model.spec)) < i) model.spec.twin = i;
      this.#models.set(keyOf(model.spec), model);
    });
  }

  known(spec: ModelSpec): KnownModel | undefined {
    return this.#models.get(keyOf(spec));
  }

  /** What it takes to call a recorded model, or `undefined` if this page cannot. */
  async secretsFor(spec: ModelSpec): Promise<Secrets | undefined> {
    if (spec.provider === "custom") return this.known(spec)?.secrets;
    const secrets = await this.#secrets({ ...spec, ...this.known(spec)?.secrets });
    return secrets.apiKey || secrets.headers || !needsKey(spec) ? secrets : undefined;
  }

  /** A model without a key of its own takes any other for its origin. Headers stay with the model that they came with. */
  async #secrets(model: ProviderRef): Promise<Secrets> {
    const origin = originOf(endpointOf(model));
    const neighbours = this.#at(origin);
    const same = neighbours.findLast(({ spec }) => spec.id === (model.id ?? spec.id));
    const secrets = { ...same?.secrets, ...secretsOf(model) };
    const apiKey =
      secrets.apiKey ??
      neighbours.findLast((other) => other.secrets.apiKey)?.secrets.apiKey ??
      this.#inMemory.get(origin) ??
      this.#inTab(origin).read() ??
      (await this.#link.call((worker) => worker.loadKey(origin)));
    return { ...secrets, ...(apiKey && { apiKey }) };
  }

  #at(origin: string): KnownModel[] {
    return [...this.#models.values()].filter(({ spec }) => spec.provider !== "custom" && originOf(spec) === origin);
  }

  #inTab(origin: string) {
    return webStorage<string>("sessionStorage", `tabloop:${this.#name}:key:${origin}`);
  }

  #drop(origin: string): void {
    for (const { secrets } of this.#at(origin)) delete secrets.apiKey;
    this.#inMemory.delete(origin);
    this.#inTab(origin).write(undefined);
  }
}

// Which model answers: the owner's, the visitor's, or the one on this device.

import type { Agent, Endpoint, HostedModel } from "tabloop";
import type { LocalModel } from "tabloop/local";
import type { Saved } from "../saved.ts";

export interface ModelOffer {
  /** What the attributes name. */
  preset: (Endpoint & { id?: string }) | undefined;
  /** The visitor may choose any provider. */
  free: boolean;
  /** The widget may set the agent's model. If not, it only ever asks for a key. */
  managed: boolean;
  loadLocal: (() => Promise<LocalModel>) | undefined;
}

export type ModelChoice = ReturnType<typeof modelChoice>;

export function modelChoice(agent: Agent, { device }: Saved, { preset, free, managed, loadLocal }: ModelOffer) {
  // Asked first, since it throws for an endpoint that makes no sense.
  const presetNeedsKey = preset && agent.keys.needed(preset);
  let loading: Promise<LocalModel> | undefined;
  const local = managed && loadLocal && (() => (loading ??= loadLocal().catch(forgetLoading)));

  function forgetLoading(error: unknown): never {
    loading = undefined;
    throw error;
  }

  /** A choice that was saved counts only as far as the owner still leaves it to the visitor. */
  function chosen(): HostedModel | undefined {
    const { model } = device.get();
    const fits = free || (!preset?.id && model?.provider === preset?.provider && model?.baseUrl === preset?.baseUrl);
    return (fits && model) || (preset?.id ? { ...preset, id: preset.id } : undefined);
  }

  const hostedModels = () => agent.model.filter((model) => model.provider !== "custom");

  /** Gives the agent the hosted model at once, and the local one as soon as its code has loaded. */
  async function apply(): Promise<void> {
    if (!managed) return;
    const hosted = chosen();
    if (hosted) agent.configure({ model: hosted });
    const use = device.get().local;
    const spare = use && local && (await local().catch(() => undefined));
    if (!spare) return;
    if (use === "chosen") agent.configure({ model: spare });
    else if (hosted) agent.configure({ model: [hosted, spare] });
  }

  return {
    free,
    local,
    apply,
    /** Whether the visitor picks the model's id. */
    picksModel: free || (managed && !preset?.id),

    /** Where the set-up screen starts from. Of several models, a complaint names the one that it is about. */
    current(complaint = ""): (Endpoint & { id?: string }) | undefined {
      const hosted = hostedModels();
      const known = hosted.find(({ baseUrl }) => complaint.includes(new URL(baseUrl).host)) ?? hosted[0];
      return (managed && (chosen() ?? preset)) || known;
    },

    /** Whether the set-up screen has anything to offer. */
    adjustable(): boolean {
      const { keyEntered, local } = device.get();
      return !!(free || keyEntered || (managed && (local || !preset?.id || presetNeedsKey)));
    },

    /** Whether a message could be sent without set-up. */
    async ready(): Promise<boolean> {
      const [first] = agent.model;
      if (!managed || !first) return !managed;
      return first.provider === "custom" || !agent.keys.needed(first) || agent.keys.has(first);
    },

    choose(model: HostedModel | undefined): Promise<void> {
      device.set({ local: device.get().local && "spare", ...(model && { model }) });
      return apply();
    },

    setLocal(local: "chosen" | undefined): Promise<void> {
      if (!local && device.get().local === "chosen") agent.configure({ model: [] });
      device.set({ local });
      return apply();
    },
  };
}

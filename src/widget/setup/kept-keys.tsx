import { useEffect, useId, useState } from "preact/hooks";
import type { Endpoint, KeptKey } from "tabloop";
import { Button } from "../button.tsx";
import { useWidget } from "../context.ts";

export const LIFETIMES = { tab: "rememberTab", memory: "rememberMemory", device: "rememberDevice" } as const;

/** The keys for an endpoint, and all others. They follow changes in any tab. */
export function useKeptKeys({ provider, baseUrl }: Endpoint) {
  const { agent, models } = useWidget();
  const [keys, setKeys] = useState({ own: [] as KeptKey[], others: [] as KeptKey[] });
  useEffect(() => {
    let active = true;
    async function read() {
      // A half-typed address has no keys, and a worker that fails is reported by the form.
      const list = (endpoint?: Endpoint) => agent.keys.list(endpoint).catch((): KeptKey[] => []);
      const [own, all] = await Promise.all([list({ provider, baseUrl }), list()]);
      if (active) setKeys({ own, others: all.filter(({ origin }) => origin !== own[0]?.origin) });
    }
    void read();
    const unsubscribe = models.subscribe(read);
    return () => {
      active = false;
      unsubscribe();
    };
  }, [agent, models, provider, baseUrl]);
  return keys;
}

interface KeyRowProps {
  kept: KeptKey;
  title?: string;
  onForget(origin: string): void;
}

export function KeyRow({ kept: { origin, remember }, title, onForget }: KeyRowProps) {
  const { strings } = useWidget();
  const id = useId();
  return (
    <div class="row">
      <div class="grow" id={id}>
        <div>{title}</div>
        <small>
          {new URL(origin).host} · {strings[LIFETIMES[remember]]}
        </small>
      </div>
      <Button label={strings.forget} aria-describedby={id} onClick={() => onForget(origin)} />
    </div>
  );
}

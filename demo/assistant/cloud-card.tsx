import { useState } from "preact/hooks";
import type { Agent } from "tabloop";
import type { Cloud } from "./settings.ts";

const PROVIDERS = {
  anthropic: "Anthropic",
  openai: "OpenAI",
  gemini: "Gemini",
  openrouter: "OpenRouter",
  deepseek: "DeepSeek",
  "openai-compatible": "Another, OpenAI-compatible",
};

interface Props {
  agent: Agent;
  cloud: Cloud | undefined;
  onChange(cloud: Cloud | undefined): void;
}

/** Takes a hosted model and its key, which the agent then keeps on this device. */
export function CloudCard({ agent, cloud, onChange }: Props) {
  const [provider, setProvider] = useState<Cloud["provider"]>("anthropic");
  const [error, setError] = useState("");

  async function connect(form: FormData) {
    const read = (name: string) => String(form.get(name) ?? "").trim();
    const model = { provider, id: read("model"), baseUrl: read("url") || undefined };
    if (read("key")) await agent.keys.set(model, read("key"), { remember: "device" });
    onChange(model);
  }

  async function disconnect(model: Cloud) {
    await agent.keys.forget(model);
    onChange(undefined);
  }

  const report = (action: Promise<void>) =>
    action.then(
      () => setError(""),
      (failure: Error) => setError(failure.message),
    );

  return (
    <section class="card" aria-label="In the cloud">
      <h2>In the cloud</h2>
      <p class="quiet">Optional. It answers whenever it can be reached, and is sent the chat and what tools return.</p>
      {cloud ? (
        <div class="row">
          <strong>{cloud.id}</strong>
          <button type="button" onClick={() => report(disconnect(cloud))}>
            Forget
          </button>
        </div>
      ) : (
        <form
          onSubmit={(event) => {
            event.preventDefault();
            report(connect(new FormData(event.currentTarget)));
          }}
        >
          <label>
            Provider
            <select value={provider} onChange={(e) => setProvider(e.currentTarget.value as Cloud["provider"])}>
              {Object.entries(PROVIDERS).map(([value, name]) => (
                <option key={value} value={value}>
                  {name}
                </option>
              ))}
            </select>
          </label>
          {provider === "openai-compatible" && (
            <label>
              Base URL <input name="url" type="url" required placeholder="https://example.com/v1" />
            </label>
          )}
          <label>
            Model id <input name="model" required autocapitalize="off" spellcheck={false} />
          </label>
          <label>
            API key, kept on this device
            <input name="key" type="password" autocomplete="off" required={provider !== "openai-compatible"} />
          </label>
          <button type="submit">Connect</button>
        </form>
      )}
      {error && <p role="alert">{error}</p>}
    </section>
  );
}

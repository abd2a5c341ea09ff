// How the launcher loads tabloop.js.

interface ScriptPolicy {
  createScriptURL(url: string): string;
  createHTML(markup: string): string;
}
declare const trustedTypes: { createPolicy(name: string, rules: ScriptPolicy): ScriptPolicy };

/** Marks the script while it loads, for other copies of the launcher too. */
const LOADING = "data-tabloop-loading";

let policy: ScriptPolicy | undefined;

/** Loads it from beside the launcher's script, unless that is done or under way. After a failure it can be tried again. */
export async function loadMainScript(launcher: HTMLScriptElement | null): Promise<void> {
  if (customElements.get("tabloop-chat")) return;
  const base = new URL(launcher?.src || document.baseURI);
  // The query goes along, since a site may use it to tell versions apart in caches.
  const url = new URL(`tabloop.js${launcher?.src ? base.search : ""}`, base).href;
  const script = document.querySelector(`script[${LOADING}]`) ?? addScript(url, launcher);
  await new Promise((resolve, reject) => {
    script.addEventListener("load", resolve);
    script.addEventListener("error", () =>
      reject(new Error(`Tabloop could not load ${url}. Is it beside the launcher?`)),
    );
  }).finally(() => script.remove());
}

function addScript(url: string, launcher: HTMLScriptElement | null): HTMLScriptElement {
  try {
    policy ??= trustedTypes.createPolicy("tabloop", { createScriptURL: (own) => own, createHTML: (own) => own });
  } catch {
    // There are no Trusted Types, or the page does not allow this policy. If it needs one, setting `src` says so.
  }
  const script = document.createElement("script");
  script.toggleAttribute(LOADING);
  return document.head.appendChild(
    Object.assign(script, {
      src: policy?.createScriptURL(url) ?? url,
      nonce: launcher?.nonce ?? "",
      // A page may allow only one policy of a name, and the main script needs it for its workers and to parse pages.
      tabloopPolicy: policy,
    }),
  );
}

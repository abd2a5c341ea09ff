interface ScriptPolicy {
  createScriptURL(url: string): string;
}
declare const trustedTypes: { createPolicy(name: string, rules: ScriptPolicy): ScriptPolicy } | undefined;

let policy: ScriptPolicy | undefined;

/** The URL in the form that a page which requires Trusted Types accepts. The policy is ours alone, and made once. */
function trusted(url: string): string {
  try {
    policy ??= trustedTypes?.createPolicy("tabloop", { createScriptURL: (own) => own });
  } catch {
    // There are no Trusted Types, or the page does not allow this policy. If it needs one, `new Worker` says so.
  }
  return policy?.createScriptURL(url) ?? url;
}

/** Starts a classic worker from its source, or from `url` if there is one. It throws if the page forbids that. */
export function startWorker(source: string, url?: string): Worker {
  const address = url ?? URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  try {
    return new Worker(trusted(address), { name: "tabloop" });
  } finally {
    if (!url) URL.revokeObjectURL(address);
  }
}

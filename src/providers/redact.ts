import type { Secrets } from "../core/model.ts";

const HIDDEN = "[hidden]";

/** A word that has this many characters in a row of a secret is an echo of it. */
const ECHO_LENGTH = 8;

/** Text without the key or any header's value. Providers echo them whole, cut short, or masked in the middle. */
export function redact(text: string, { apiKey = "", headers = {} }: Secrets): string {
  const secrets = [apiKey, ...Object.values(headers)].map((secret) => `${secret}`.trim()).filter(Boolean);
  const without = secrets.reduce((rest, secret) => (secret.length < 4 ? rest : rest.replaceAll(secret, HIDDEN)), text);
  return without.replace(/[\w*•…+=%-]+(\.+[\w*•…+=%-]+)*/g, (word) =>
    secrets.some((secret) => echoes(word, secret)) ? HIDDEN : word,
  );
}

function echoes(word: string, secret: string): boolean {
  if (word === secret || /\w(\*\*|••|\.\.\.|…)|(\*\*|••|…)\w/.test(word)) return true;
  // A short piece counts unless it is a plain word, which a header's value may well contain.
  if (word.length >= 4 && secret.includes(word) && (!/^[a-z]+$/i.test(word) || secret.endsWith(word))) return true;
  for (let end = ECHO_LENGTH; end <= word.length; end++) {
    if (secret.includes(word.slice(end - ECHO_LENGTH, end))) return true;
  }
  return false;
}

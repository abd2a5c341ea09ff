const LONGEST_NAME = 64;

/**
 * Legal stand-ins for names that a host would refuse. A name keeps the alias that it first got, so asking in the
 * same order gives the same aliases, and no two names share one.
 */
export class Aliases {
  readonly #aliases = new Map<string, string>();
  readonly #names = new Map<string, string>();
  readonly #illegal: RegExp;

  /** Those of `known` that are legal keep their own name, wherever they stand. */
  constructor(illegal: RegExp, known: string[]) {
    this.#illegal = illegal;
    for (const name of known) if (this.#legalForm(name) === name) this.aliasOf(name);
    for (const name of known) this.aliasOf(name);
  }

  aliasOf(name: string): string {
    let alias = this.#aliases.get(name);
    if (alias) return alias;
    const stem = this.#legalForm(name);
    alias = stem;
    for (let n = 2; this.#names.has(alias); n++) alias = `${stem.slice(0, LONGEST_NAME - 1 - `${n}`.length)}_${n}`;
    this.#aliases.set(name, alias);
    this.#names.set(alias, name);
    return alias;
  }

  /** A name that the model made up comes back as it is. */
  nameOf(alias: string): string {
    return this.#names.get(alias) ?? alias;
  }

  #legalForm(name: string): string {
    const legal = name.replace(this.#illegal, "_");
    return (/^[a-z_]/i.test(legal) ? legal : `_${legal}`).slice(0, LONGEST_NAME);
  }
}

import { readable, type Tables } from "./tables.ts";

/** Vectors, by the fingerprints of their texts. */
export type Vectors = Map<string, Float32Array>;

/** The vectors that one embedder made of one group of texts. They can be made again, so no export has them. */
export interface VectorStore {
  load(): Promise<Vectors>;
  save(vectors: Vectors): Promise<void>;
  delete(fingerprints: string[]): Promise<void>;
}

export function vectorStore(tables: Tables, embedderId: string, group: string): VectorStore {
  const under = JSON.stringify([embedderId, group]);
  return {
    async load() {
      const rows = await tables.read(["vectors"], (tx) => tx.objectStore("vectors").getAll({ under }));
      return new Map(readable(rows).map(({ fingerprint, vector }) => [fingerprint, vector]));
    },
    async save(vectors) {
      await tables.write(["vectors"], (tx) =>
        Promise.all(
          [...vectors].map(([fingerprint, vector]) =>
            tx.objectStore("vectors").put({ fingerprint, vector }, [under, fingerprint]),
          ),
        ),
      );
    },
    async delete(fingerprints) {
      await tables.write(["vectors"], (tx) =>
        Promise.all(fingerprints.map((fingerprint) => tx.objectStore("vectors").delete([under, fingerprint]))),
      );
    },
  };
}

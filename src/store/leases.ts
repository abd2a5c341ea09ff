import type { Database } from "./database.ts";

/** Takes or renews the lease on a chat for `ms`, unless another holds it who has not `left`. Whether it is now ours. */
export function claimLease(
  database: Database,
  chatId: string,
  { holder, ms, left }: { holder: string; ms: number; left: (holder: string) => boolean },
): Promise<boolean> {
  return database.write(["leases"], async (tx) => {
    const lease = await tx.objectStore("leases").get(chatId);
    // Either way round, since the clock may have been set back.
    const fresh = lease && Math.abs(Date.now() - lease.renewedAt) < ms;
    const held = fresh && lease.holder !== holder && !left(lease.holder);
    if (!held) await tx.objectStore("leases").put({ holder, renewedAt: Date.now() }, chatId);
    return !held;
  });
}

export function releaseLease(database: Database, chatId: string, holder: string): Promise<void> {
  return database.write(["leases"], async (tx) => {
    if ((await tx.objectStore("leases").get(chatId))?.holder === holder) await tx.objectStore("leases").delete(chatId);
  });
}

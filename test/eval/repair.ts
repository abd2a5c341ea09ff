// Stands in for src/tools/repair.ts in the eval's bundle, to switch it off and to see whether it changed anything.

import { sameJson } from "../../src/core/json.ts";
import { repair as realRepair } from "../../src/tools/repair.ts";

export const repairs = { on: true, acted: false };

export function repair(input, schema) {
  const mended = repairs.on ? realRepair(input, schema) : input;
  repairs.acted ||= !sameJson(input, mended);
  return mended;
}

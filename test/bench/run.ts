// Every benchmark that needs no data from outside: npm run bench -- [ROUNDS]

import { cpus, loadavg } from "node:os";
import buildForTests from "../support/build.ts";

await buildForTests();
console.log(`${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`);
await import("./peers.ts");
await import("./calls.ts");
await import("./images.ts");
await import("./program.ts");
await import("./heap.ts");

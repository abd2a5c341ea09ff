import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const FIXTURES = join(import.meta.dirname, "../fixtures");

export const FORMATS = readdirSync(FIXTURES).filter((name) => name.startsWith("format-"));

/** A file of a fixture. With `server`, its runs go on with that provider server, since the recorded one is gone. */
export function readFixture(format, file, server) {
  const text = readFileSync(join(FIXTURES, format, file), "utf8");
  return server ? text.replaceAll(/http:\/\/127\.0\.0\.1:\d+\/v1/g, server.model("anthropic").baseUrl) : text;
}

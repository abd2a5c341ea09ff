/**
 * The few cases of a sweep, or all of them if `SWEEPS` is set. `npm run test:sweeps` sets it, and runs each test file
 * that imports this one.
 */
export function sample<Cases>({ few, all }: { few: Cases; all: Cases }): Cases {
  return process.env.SWEEPS ? all : few;
}

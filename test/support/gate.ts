/** A promise for a scripted answer to wait on, with the function that lets it go on. */
export function gate() {
  let open = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return Object.assign(opened, { open });
}

export const never = () => new Promise(() => {});

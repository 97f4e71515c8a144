/** Promise.withResolvers, which Node 18 lacks. */
export function signal() {
  let resolve = () => {};
  const promise = new Promise((done) => (resolve = () => done(undefined)));
  return { promise, resolve };
}

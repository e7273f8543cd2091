// The Worker's script with its Wasm inside, as a string: a chunk that any bundler splits off without configuration.
// @ts-expect-error The build defines it.
export default /** @type {string} */ (WORKER_SOURCE);

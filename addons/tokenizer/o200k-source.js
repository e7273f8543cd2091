// The Worker's script with its Wasm inside, as a string: a chunk that any bundler splits off without configuration.
export default WORKER_SOURCE;

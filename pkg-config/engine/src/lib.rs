//! The Wasm module behind the measuring script.

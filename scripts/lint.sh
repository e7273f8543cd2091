#!/usr/bin/env bash
# The linters and the type check. `./dev lint` installs and builds what they need first.
set -euo pipefail

cargo fmt --all --check
cargo fmt --manifest-path crate/fuzz/Cargo.toml --check
cargo clippy --workspace --exclude streamgauge-site --all-targets --all-features -- -D warnings
# In the build's own profile, which has already compiled Leptos's macros.
cargo clippy --workspace --exclude=streamgauge-{server,bindgen,typegen} --target wasm32-unknown-unknown --profile wasm -- -D warnings
tests/node_modules/.bin/prettier --check --log-level warn '**/*.{js,jsx,ts}'
tests/node_modules/.bin/oxlint --deny-warnings
tests/node_modules/.bin/tsc

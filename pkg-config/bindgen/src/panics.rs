use walrus::{FunctionKind, Module};

/// Functions of the standard library that only word a panic's message.
const MESSENGERS: [&str; 10] = [
    "::panicking::",
    "::slice_error_fail",
    "::slice_index_fail",
    "::unwrap_failed",
    "::expect_failed",
    "::panic_already_",
    "::panic_access_error",
    "::len_mismatch_fail",
    "raw_vec::handle_error",
    "raw_vec::capacity_overflow",
];

/// In a browser a panic's message goes nowhere, and the panic ends in a trap. Trapping at once does the
/// same, and lets wasm-opt drop the formatting code and each caller's arguments.
pub fn trap_at_once(module: &mut Module) {
    for function in module.funcs.iter_mut() {
        let is_messenger = function.name.as_ref().is_some_and(|name| {
            ["core", "std", "alloc"].iter().any(|library| name.starts_with(library))
                && MESSENGERS.iter().any(|part| name.contains(part))
        });
        if let (true, FunctionKind::Local(local)) = (is_messenger, &mut function.kind) {
            let mut body = local.builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
}

use walrus::ir::Value;
use walrus::{ConstExpr, DataKind, FunctionKind, Module};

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
    let segments: Vec<_> = module.data.iter().map(walrus::Data::id).collect();
    for id in segments {
        let data = module.data.get_mut(id);
        if let DataKind::Active { offset: ConstExpr::Value(Value::I32(base)), .. } = data.kind {
            blank_locations(&mut data.value, base as usize);
        }
    }
}

/// A panic's location is four words: the address and length of a file's name, a line and a column.
/// Nothing reads them now, and the names are paths on the machine that built the module.
fn blank_locations(data: &mut [u8], base: usize) {
    let word = |at: usize| u32::from_le_bytes([data[at], data[at + 1], data[at + 2], data[at + 3]]) as usize;
    let mut blanks = Vec::new();
    for at in (0..data.len().saturating_sub(15)).filter(|at| (base + at).is_multiple_of(4)) {
        let Some(start) = word(at).checked_sub(base) else { continue };
        let name = start..start + word(at + 4);
        // The compiler ends the name with a NUL, which an ordinary string lacks.
        let is_file =
            |name: &[u8]| name.ends_with(b".rs\0") && name.iter().filter(|&&byte| byte == 0).count() == 1;
        if data.get(name.start..=name.end).is_some_and(is_file) {
            blanks.extend([name, at..at + 16]);
        }
    }
    blanks.into_iter().for_each(|range| data[range].fill(0));
}

//! A file that JavaScript has opened.

use std::io;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type Source;

    /// Gives the number of bytes that it wrote, and 0 at the end.
    #[wasm_bindgen(method, catch)]
    fn fill(this: &Source, buffer: &mut [u8]) -> Result<usize, Thrown>;

    type Thrown;

    #[wasm_bindgen(method, getter)]
    fn message(this: &Thrown) -> String;
}

impl io::Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        keep_memory_spare();
        self.fill(buffer).map_err(|thrown| io::Error::other(thrown.message()))
    }
}

/// The allocator grows Wasm's memory by 64 KiB at a time, and each time V8 may collect garbage, which took a quarter of
/// the time on a large log. One large block, freed at once, grows it in a single step. Unused pages cost nothing.
fn keep_memory_spare() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
}

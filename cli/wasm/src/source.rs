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
        self.fill(buffer).map_err(|thrown| io::Error::other(thrown.message()))
    }
}

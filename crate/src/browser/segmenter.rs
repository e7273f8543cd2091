//! Counts words with `Intl.Segmenter`, which has the dictionaries for scripts that are written without spaces.

use wasm_bindgen::prelude::*;

/// Some browsers copy the whole text for each segment, so they are given it in parts of about this size.
const PART_BYTES: usize = 1024;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Intl)]
    type Segmenter;
    /// Throws before Firefox 125.
    #[wasm_bindgen(constructor, catch, js_namespace = Intl)]
    fn new(locale: JsValue, options: &JsValue) -> Result<Segmenter, JsValue>;
    #[wasm_bindgen(method)]
    fn segment(this: &Segmenter, text: &str) -> JsValue;

    type Segment;
    #[wasm_bindgen(method, getter, js_name = isWordLike)]
    fn is_word_like(this: &Segment) -> Option<bool>;
}

pub fn count_words(mut text: &str) -> Option<u32> {
    let options = super::values::object(&[("granularity", &"word".into())]);
    let segmenter = Segmenter::new(JsValue::UNDEFINED, &options).ok()?;
    let mut count = 0;
    while !text.is_empty() {
        let from = text.floor_char_boundary(PART_BYTES);
        let end = text[from..].find([' ', '\n', '。']).map_or(text.len(), |offset| from + offset);
        for segment in js_sys::try_iter(&segmenter.segment(&text[..end])).ok()?? {
            count += u32::from(segment.ok()?.unchecked_into::<Segment>().is_word_like()?);
        }
        text = &text[end..];
    }
    Some(count)
}

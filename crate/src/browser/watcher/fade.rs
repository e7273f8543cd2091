//! When a running fade will make text readable.
//!
//! The compositor plays an opacity animation by itself, so text can appear while the main thread is too busy
//! for a frame. The animation's own timing then says when.

use super::sight::MIN_OPACITY;
use super::sys::Node;
use js_sys::{Array, JsString};
use wasm_bindgen::prelude::*;

/// Halvings that find the moment to a thousandth of the fade.
const BISECTIONS: u32 = 10;

#[wasm_bindgen]
extern "C" {
    type Element;
    #[wasm_bindgen(method, js_name = getAnimations)]
    fn animations(this: &Element) -> Array;

    type Animation;
    #[wasm_bindgen(constructor)]
    fn new(effect: &KeyframeEffect, timeline: &JsValue) -> Animation;
    #[wasm_bindgen(method, getter)]
    fn effect(this: &Animation) -> KeyframeEffect;
    #[wasm_bindgen(method, getter, js_name = playState)]
    fn play_state(this: &Animation) -> JsString;
    #[wasm_bindgen(method, setter, js_name = currentTime)]
    fn set_current_time(this: &Animation, time: f64);

    type KeyframeEffect;
    #[wasm_bindgen(constructor, catch)]
    fn new(target: &JsValue, keyframes: &JsValue, timing: &Timing) -> Result<KeyframeEffect, JsValue>;
    #[wasm_bindgen(method, js_name = getKeyframes)]
    fn keyframes(this: &KeyframeEffect) -> Array;
    #[wasm_bindgen(method, js_name = getComputedTiming)]
    fn timing(this: &KeyframeEffect) -> Timing;

    type Timing;
    #[wasm_bindgen(method, getter, js_name = localTime)]
    fn local_time(this: &Timing) -> f64;
    #[wasm_bindgen(method, getter, js_name = endTime)]
    fn end_time(this: &Timing) -> f64;
    #[wasm_bindgen(method, getter)]
    fn progress(this: &Timing) -> f64;
    #[wasm_bindgen(method, setter)]
    fn set_easing(this: &Timing, easing: &JsString);

    type Keyframe;
    #[wasm_bindgen(method, getter)]
    fn opacity(this: &Keyframe) -> f64;
    #[wasm_bindgen(method, getter)]
    fn easing(this: &Keyframe) -> JsString;
}

/// Milliseconds until a plain fade from one opacity to another takes this element past the threshold.
pub fn readable_in(element: &Node) -> Option<f64> {
    element.unchecked_ref::<Element>().animations().iter().find_map(|animation| {
        let animation: Animation = animation.unchecked_into();
        let effect = animation.effect();
        let (keyframes, timing) = (effect.keyframes(), effect.timing());
        if keyframes.length() != 2 || animation.play_state() != "running" {
            return None;
        }
        let [from, to]: [Keyframe; 2] = [0, 1].map(|index| keyframes.get(index).unchecked_into());
        let share = (MIN_OPACITY - from.opacity()) / (to.opacity() - from.opacity());
        let (now, end) = (timing.local_time(), timing.end_time());
        if !(share > 0.0 && share <= 1.0 && end.is_finite()) {
            return None;
        }
        // CSS animations ease each keyframe; transitions and scripts ease the whole.
        if from.easing() != "linear" {
            timing.set_easing(&from.easing());
        }
        // A copy with no target and no timeline can be wound forward without touching the page.
        let copy = KeyframeEffect::new(&JsValue::NULL, &JsValue::NULL, &timing).ok()?;
        let player = Animation::new(&copy, &JsValue::NULL);
        let (mut early, mut late) = (now, end);
        for _ in 0..BISECTIONS {
            let middle = (early + late) / 2.0;
            player.set_current_time(middle);
            *(if copy.timing().progress() >= share { &mut late } else { &mut early }) = middle;
        }
        Some(late - now)
    })
}

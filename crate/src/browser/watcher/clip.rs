//! Rectangles, and the computed values of the CSS properties that cut them.

use super::sys::DomRect;

/// A box this small shows nothing. Copies for screen readers use one of a pixel.
const NOTHING_PX: f64 = 1.0;

/// Left, top, right and bottom, in the viewport's pixels.
#[derive(Clone, Copy, PartialEq)]
pub struct Rect(pub [f64; 4]);

impl Rect {
    pub const ALL: Self = Self([f64::MIN, f64::MIN, f64::MAX, f64::MAX]);
    pub const EMPTY: Self = Self([0.0; 4]);

    pub fn of(rect: &DomRect) -> Self {
        Self([rect.left(), rect.top(), rect.right(), rect.bottom()])
    }

    pub fn and(self, other: Self) -> Self {
        let (a, b) = (self.0, other.0);
        Self([a[0].max(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].min(b[3])])
    }

    pub fn is_empty(self) -> bool {
        let [left, top, right, bottom] = self.0;
        right - left <= NOTHING_PX || bottom - top <= NOTHING_PX
    }

    /// In the coordinates of a document that is drawn in `frame`.
    pub fn inside(self, frame: Self) -> Self {
        Self([0, 1, 2, 3].map(|side| self.0[side] - frame.0[side % 2]))
    }

    /// Unbounded along the axes that are not chosen.
    pub fn along(self, horizontal: bool, vertical: bool) -> Self {
        let pick = |side: usize, chosen| if chosen { self.0[side] } else { Self::ALL.0[side] };
        Self([pick(0, horizontal), pick(1, vertical), pick(2, horizontal), pick(3, vertical)])
    }

    /// What `clip-path` leaves of this box. A shape that is not understood leaves all of it.
    pub fn cut_by_path(self, value: &str) -> Self {
        let [left, top, right, bottom] = self.0;
        if let Some(sides) = arguments(value, "inset(") {
            let side = |index: usize, size: f64| {
                // As in `margin`, a side that is left out repeats its opposite, or else the first.
                let given = sides.get(index).or(sides.get(index & 1)).or(sides.first());
                given.map_or(0.0, |length| pixels(length, size))
            };
            let (width, height) = (right - left, bottom - top);
            return Self([
                left + side(3, width),
                top + side(0, height),
                right - side(1, width),
                bottom - side(2, height),
            ]);
        }
        let radius =
            arguments(value, "circle(").and_then(|parts| parts.first().map(|part| js_sys::parse_float(part)));
        if radius == Some(0.0) { Self::EMPTY } else { Self::ALL }
    }

    /// What the older `clip` property leaves of this box.
    pub fn cut_by_clip(self, value: &str) -> Self {
        let Some(sides) = arguments(value, "rect(") else { return Self::ALL };
        let side = |index: usize, origin: usize, whole: usize| match sides.get(index) {
            Some(&length) if length != "auto" => self.0[origin] + pixels(length, 0.0),
            _ => self.0[whole],
        };
        Self([side(3, 0, 0), side(0, 1, 1), side(1, 0, 2), side(2, 1, 3)])
    }
}

fn arguments<'a>(value: &'a str, function: &str) -> Option<Vec<&'a str>> {
    let parts = value.strip_prefix(function).filter(|rest| !rest.contains('('))?.split([' ', ',', ')']);
    Some(parts.filter(|part| !part.is_empty()).take_while(|part| *part != "round").collect())
}

fn pixels(length: &str, whole: f64) -> f64 {
    let number = js_sys::parse_float(length);
    if length.ends_with('%') { number * whole / 100.0 } else { number }
}

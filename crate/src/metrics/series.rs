use crate::record::Point;

/// A pause for tools inside the answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ToolWait {
    /// The answer's length when it began.
    pub after_chars: u32,
    pub ms: f64,
}

/// An answer's growth on one clock.
#[derive(Clone, Copy)]
pub struct Series<'a> {
    pub points: &'a [Point],
    /// In the answer's order.
    pub tool_waits: &'a [ToolWait],
}

impl Series<'_> {
    /// The time before each update but the first, less any wait for tools. A wait is placed by its
    /// position in the text, since the screen shows it later than the network does.
    pub fn gaps(&self) -> Vec<f64> {
        let mut waits = self.tool_waits.iter().peekable();
        let gap = |pair: &[Point]| {
            let mut gap = pair[1].0 - pair[0].0;
            while let Some(wait) = waits.next_if(|wait| wait.after_chars < pair[1].1) {
                if wait.after_chars >= pair[0].1 {
                    gap -= wait.ms;
                }
            }
            gap.max(0.0)
        };
        self.points.windows(2).map(gap).collect()
    }
}

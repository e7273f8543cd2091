//! The page scrolled back to the end after the reader had scrolled away.

use super::Evidence;
use crate::diagnosis::measured;
use crate::record::{Finding, GaugeRecord, Place};

pub fn find(record: &GaugeRecord, _: &Evidence) -> Option<Finding> {
    let pulls = record.stability.as_ref()?.scroll_pulls.filter(|&pulls| pulls > 0)?;
    let times = if pulls == 1 { "once".into() } else { format!("{pulls} times") };
    let seen = format!("The reader scrolled up, and the page pulled the view back to the end {times}.");
    let advice = "Follow the text only while the reader is at the end. Check that before you add the text, and stop \
                  following as soon as they scroll up.";
    Some(measured("scroll-pulled", Place::Page, None, seen, advice))
}

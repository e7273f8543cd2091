//! What a frame changed on screen. Only nodes that have changed since the watching began are named, with their ancestors.

use serde::{Deserialize, Serialize};

/// Zero is the document.
pub type NodeId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ScreenState {
    /// Frames are reported from now on, and no node is known yet.
    Watched,
    Unwatched,
    /// More changed than can be followed. The watching goes on, but no node is known any more.
    Overwhelmed,
    /// The tab is in the background.
    Hidden,
    Shown,
}

/// Its time is just after its paint.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Frame {
    pub changes: Vec<Change>,
    /// The texts from before the watching that were removed or changed, as they read then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gone: Option<Vec<String>>,
    /// The texts that look otherwise than before. A text that has no look yet cannot be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub looks: Option<Vec<(NodeId, Look)>>,
    /// What `answerRoot` names, if that has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roots: Option<Vec<NodeId>>,
    /// When the frame was asked for, and when it began. A hidden tab changes without painting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paint: Option<(f64, f64)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Change {
    Add(Box<Added>),
    /// With all that is in it.
    Remove(NodeId),
    /// A text keeps this many UTF-16 code units, and then goes on with these.
    Splice(NodeId, u32, String),
    Restyle(NodeId, Box<Element>),
}

/// An element, an empty text, or else a shadow root or an iframe's document.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Added {
    pub id: NodeId,
    pub parent: NodeId,
    /// Its previous sibling, of those that are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<NodeId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<Element>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_text: Option<bool>,
    /// The end of an older text of the same make that stands straight before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub continues: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", default)]
pub struct Element {
    /// In lower case.
    pub tag: String,
    /// Only ever compared with another element's.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub class: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub role: String,
    #[serde(skip_serializing_if = "is_false")]
    pub has_id: bool,
    #[serde(skip_serializing_if = "is_false")]
    pub is_inline: bool,
    #[serde(skip_serializing_if = "is_false")]
    pub is_editable: bool,
    /// There is a text box somewhere in it.
    #[serde(skip_serializing_if = "is_false")]
    pub holds_box: bool,
}

fn is_false(flag: &bool) -> bool {
    !flag
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Look {
    pub sight: Sight,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    /// A box clips the text after this many code units.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub up_to: Option<u32>,
    /// Milliseconds until a running animation makes the text visible, frame or no frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fades_in: Option<f64>,
}

/// Whether a text could be read, wherever the page is scrolled to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Sight {
    Visible,
    /// It has its place but cannot be read, as in a fade.
    #[default]
    Faint,
    /// It is not rendered, or is clipped away as a copy for screen readers is.
    Absent,
}

/// Where a text is in relation to the viewport. One that has been in view is not asked again.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Place {
    InView,
    Above,
    Below,
    Aside,
    /// Something opaque lies over it.
    Covered,
}

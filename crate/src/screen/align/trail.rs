//! One place in the page where an answer may be, and the frames that showed more there.

use super::matcher::AnswerId;
use super::page::{Page, Place, Sight};
use super::reading::{self, Bookmark, Brief, Reading, Step};
use super::source::Source;
use std::rc::Rc;

/// Bookmarks kept as they were made. Older ones are thinned, since a rebuild seldom reaches far back.
const RECENT_BOOKMARKS: usize = 16;
const MAX_BOOKMARKS: usize = 64;
/// As many as a walk can meet after the answer's end.
const MAX_BYSTANDERS: usize = 24;
/// Over half an hour at 60 frames a second.
const MAX_FRAMES: usize = 1 << 17;

/// A fade's own timing replaces the frame's when the frame came this much later: more than one at 60 a second.
pub(crate) const LATE_FRAME_MS: f64 = 20.0;

/// The first text, while it fades in.
struct Fade<N> {
    node: N,
    /// From its frame until it can be read.
    wait: f64,
    /// The moment, once the frame is stamped.
    due: f64,
    chars: u32,
}

pub struct Trail<N> {
    pub owner: AnswerId,
    /// The first is where the answer begins.
    bookmarks: Vec<Bookmark<N>>,
    bystanders: Vec<(N, u32)>,
    /// Units that could be read, scrolling aside.
    pub shown: usize,
    /// The same, where the page's text can be read in several ways, by the most generous.
    pub furthest: usize,
    pub frames: Vec<(f64, u32)>,
    /// The count of the frame that is being painted.
    unstamped: Option<u32>,
    /// As of the frame that is being painted, and of the one before.
    fade: Option<Fade<N>>,
    last_fade: Option<Fade<N>>,
    /// Frames in which it grew to just what had been received. A copy of other text does not do that.
    pub in_step: u32,
    /// Set while the text is gone: the nearest element that is still there.
    pub lost_in: Option<N>,
    pub contradicted: bool,
    /// It has been read whole since it last grew.
    pub recounted: bool,
    /// It matches text that cannot be seen yet, which may appear without a mutation.
    pub expects: bool,
    /// Its first text counts wherever the page is scrolled to.
    pub is_sequel: bool,
    /// The text that it showed is still in the document, but no longer rendered.
    is_hidden: bool,
    /// While it is lost: its own element holds another text now.
    is_rewritten: bool,
}

impl<N: Clone + PartialEq> Trail<N> {
    pub fn new(owner: AnswerId, place: Rc<Place<N>>, offset: u32) -> Self {
        Self {
            owner,
            bookmarks: vec![Bookmark::start(place, offset)],
            bystanders: Vec::new(),
            shown: 0,
            furthest: 0,
            frames: Vec::new(),
            unstamped: None,
            fade: None,
            last_fade: None,
            in_step: 0,
            lost_in: None,
            contradicted: false,
            recounted: false,
            expects: false,
            is_sequel: false,
            is_hidden: false,
            is_rewritten: false,
        }
    }

    pub fn start(&self) -> &Place<N> {
        &self.bookmarks[0].place
    }

    /// Goes on where another trail began.
    pub fn move_to(&mut self, other: Self) {
        self.bookmarks = other.bookmarks;
        self.lost_in = None;
    }

    pub fn began_at(&self) -> f64 {
        self.frames.first().map_or(f64::INFINITY, |frame| frame.0)
    }

    fn is_seen(&self) -> bool {
        !self.frames.is_empty() || self.unstamped.is_some()
    }

    /// Follows its beginning to the node that has it now.
    pub fn renew_start(&mut self, page: &impl Page<Node = N>) -> bool {
        self.bookmarks[0].renew(page)
    }

    /// Drops the bookmarks that no longer hold. False if none is left.
    pub fn rewind(&mut self, page: &impl Page<Node = N>) -> bool {
        // The newest text is always read again: Markdown reshapes it, and a chance match must not last.
        self.bookmarks.truncate(self.bookmarks.len().max(2) - 1);
        while let [_, .., last] = &mut self.bookmarks[..] {
            if last.renew(page) {
                return true;
            }
            self.bookmarks.pop();
        }
        self.renew_start(page)
    }

    /// Unless the text was a number, which may be a counter's, it may come back in a sibling of its element.
    pub fn lose(&mut self, page: &impl Page<Node = N>, was_number: bool) {
        let survivor = self
            .start()
            .ancestors()
            .skip(usize::from(!was_number))
            .find(|place| page.is_attached(&place.node));
        self.lost_in = Some(survivor.unwrap_or(self.start()).node.clone());
        self.expects = false;
        let element = self.start().ancestors().next().filter(|place| page.is_attached(&place.node));
        self.is_rewritten = !page.is_attached(&self.start().node)
            && element.is_some_and(|place| !page.texts_in(&place.node).is_empty());
    }

    pub fn read(
        &self,
        page: &impl Page<Node = N>,
        source: &Source,
        walls: &[N],
        look_around: bool,
    ) -> Reading<N> {
        let brief = Brief { source, shown: self.shown, bystanders: &self.bystanders, walls, look_around };
        reading::read(page, &brief, &self.bookmarks[self.bookmarks.len() - 1])
    }

    /// Takes a reading as this frame's. True if the frame shows more.
    pub fn advance(&mut self, page: &impl Page<Node = N>, source: &Source, reading: Reading<N>) -> bool {
        let Reading { steps, faint, bookmarks, bystanders, matched, nodes, .. } = reading;
        let visible = |step: &Step<N>| page.sight(&step.place.node, step.end) == Sight::Visible;
        // Text that a growing box uncovers is visible up to some character.
        let count =
            if steps.last().is_none_or(visible) { steps.len() } else { steps.partition_point(visible) };
        let tip = count.checked_sub(1).and_then(|last| steps.get(last));
        let mut shows_more = false;
        if let Some(tip) = tip.filter(|tip| tip.position.index() <= self.shown) {
            self.furthest = self.furthest.max(tip.position.furthest());
        } else if let Some(tip) = tip {
            shows_more = self.is_seen() || self.is_sequel || self.is_in_view(page, &steps[0], tip);
            if shows_more {
                (self.shown, self.furthest) = (tip.position.index(), tip.position.furthest());
                self.unstamped = Some(source.chars_at(tip.position.index()));
                self.recounted = false;
                self.in_step += u32::from(tip.position.index() == source.len());
            }
        }
        let is_absent = |node: &N| page.sight(node, 1) == Sight::Absent;
        self.is_hidden = self.is_seen() && !shows_more && nodes.last().is_some_and(is_absent);
        self.fade = faint.filter(|_| !self.is_seen()).and_then(|faint| {
            let wait = page.fades_in(&faint.place.node).filter(|_| self.is_in_view(page, &faint, &faint))?;
            Some(Fade {
                node: faint.place.node.clone(),
                wait,
                due: f64::MAX,
                chars: source.chars_at(faint.position.index()),
            })
        });
        self.expects = matched > self.shown || (self.shown == 0 && !nodes.is_empty());
        let readable = tip.map_or(0, |tip| tip.position.index()).max(self.shown);
        self.bookmarks.extend(bookmarks.into_iter().take_while(|mark| mark.position.index() <= readable));
        self.thin();
        self.bystanders.extend(bystanders);
        self.bystanders.drain(..self.bystanders.len().saturating_sub(MAX_BYSTANDERS));
        shows_more
    }

    /// The page shows something else in its place. A text that is only rewritten, as by a translator, is still there.
    pub fn is_away(&self) -> bool {
        self.is_hidden || self.lost_in.is_some() && !self.is_rewritten
    }

    fn is_in_view(&self, page: &impl Page<Node = N>, first: &Step<N>, tip: &Step<N>) -> bool {
        // The trail may begin in a hidden copy, and go on in the visible text that follows it.
        let start = (&self.start().node, self.bookmarks[0].offset + 1);
        let is_readable = page.sight(start.0, start.1) == Sight::Visible;
        page.in_view(
            if is_readable { start } else { (&first.place.node, first.end) },
            (&tip.place.node, tip.end),
        )
    }

    /// Reads the whole answer again. In text that repeats itself a bookmark can hold at the wrong place, and
    /// what it passed over was on screen by the last frame.
    pub fn recount(&mut self, page: &impl Page<Node = N>, source: &Source, walls: &[N]) {
        self.bookmarks.truncate(1);
        if self.renew_start(page) {
            self.advance(page, source, self.read(page, source, walls, false));
            if let Some((last, chars)) = self.frames.last_mut().zip(self.unstamped.take()) {
                last.1 = chars.max(last.1);
            }
        }
        self.recounted = true;
    }

    fn thin(&mut self) {
        while self.bookmarks.len() > MAX_BOOKMARKS {
            let old = self.bookmarks.len() - RECENT_BOOKMARKS;
            let mut index = 0;
            self.bookmarks.retain(|_| {
                index += 1;
                index % 2 == 1 || index > old
            });
        }
    }

    /// Gives the frame that was painted its moment. True if it showed more here.
    pub fn stamp(&mut self, at: f64) -> bool {
        let before = self.last_fade.take();
        self.last_fade = self.fade.take().map(|fade| {
            // The main thread learns late that the compositor has begun, and the first frame after a long task
            // still has the time from before it. Either way the earlier estimate holds.
            let earlier = before.as_ref().filter(|before| {
                before.node == fade.node && before.wait == fade.wait
                    || before.due < at && fade.wait < before.wait
            });
            Fade { due: earlier.map_or(at + fade.wait, |before| before.due), ..fade }
        });
        let Some(chars) = self.unstamped.take() else { return false };
        if let Some(fade) = before.filter(|fade| fade.due < at - LATE_FRAME_MS) {
            self.frames.push((fade.due, fade.chars.min(chars)));
            if fade.chars >= chars {
                return true;
            }
        }
        let chars = chars.max(self.frames.last().map_or(0, |frame| frame.1));
        self.frames.truncate(MAX_FRAMES - 1);
        self.frames.push((at, chars));
        true
    }

    pub fn is_painting(&self) -> bool {
        self.unstamped.is_some()
    }
}

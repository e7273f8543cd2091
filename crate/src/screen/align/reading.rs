//! One frame's walk along a trail: the page's text from a bookmark on, matched against the source.

use super::page::{Kind, Page, Place, Sight};
use super::source::{Position, Source, is_significant};
use std::rc::Rc;

/// Matched characters between bookmarks.
const BOOKMARK_EVERY: u32 = 16;
/// Characters before a bookmark that must be unchanged for it to hold.
const CONTEXT_CHARS: usize = 8;
/// A run this long is no coincidence: it tells the answer from a label, and finds the place again after
/// the page has left something out.
pub const SURE_RUN: usize = 10;
/// A shorter run will do where it ends both a text node and the received text.
const CLOSING_RUN: usize = 3;
/// Code units read at a time, so that a long bystander is not copied whole.
const CHUNK: u32 = 1024;
/// Nodes and characters of the page's own to pass inside the answer's element: a gutter of line numbers,
/// a folded section.
const DETOUR_INSIDE: u32 = 600;
/// And outside it, before the answer's next block: a tool bar, a code block's header.
const DETOUR_OUTSIDE: u32 = 60;
/// Tries at finding the place again out there.
const SEARCHES_OUTSIDE: u32 = 3;
/// Unreadable nodes to look past. A fade leaves the newest words so, and nothing follows them.
const MAX_UNSEEN: u32 = 24;

/// A point in the page and the position that the text up to it leads to.
#[derive(Clone)]
pub struct Bookmark<N> {
    pub place: Rc<Place<N>>,
    pub offset: u32,
    pub position: Position,
    /// The depth of the element that holds all text matched so far.
    scope: usize,
    context: String,
}

impl<N: Clone + PartialEq> Bookmark<N> {
    pub fn start(place: Rc<Place<N>>, offset: u32) -> Self {
        let scope = place.depth.saturating_sub(1);
        Self { place, offset, position: Position::at(0), scope, context: String::new() }
    }

    /// Moves to the node that now has its place, if the text before it is the same there.
    pub fn renew(&mut self, page: &impl Page<Node = N>) -> bool {
        let length = self.context.chars().map(char::len_utf16).sum::<usize>() as u32;
        let place = self.place.current(page).filter(|place| {
            page.kind(&place.node) == Kind::Text
                && page.read(&place.node, self.offset.saturating_sub(length), length) == self.context
        });
        place.map(|place| self.place = place).is_some()
    }
}

/// A matched character that was not shown before.
pub struct Step<N> {
    pub place: Rc<Place<N>>,
    pub end: u32,
    pub position: Position,
}

/// What a walk needs besides the page.
pub struct Brief<'a, N> {
    pub source: &'a Source,
    /// Units shown in earlier frames.
    pub shown: usize,
    /// Nodes, with their lengths, that were there before the text that they might match.
    pub bystanders: &'a [(N, u32)],
    /// Where other answers begin.
    pub walls: &'a [N],
    /// Go on past the received text, to note the bystanders.
    pub look_around: bool,
}

pub struct Reading<N> {
    pub bookmarks: Vec<Bookmark<N>>,
    pub steps: Vec<Step<N>>,
    /// The last character of the first node that is there but cannot be read.
    pub faint: Option<Step<N>>,
    /// The nodes that matched.
    pub nodes: Vec<N>,
    pub bystanders: Vec<(N, u32)>,
    /// The first character that did not match, and where.
    pub first_miss: Option<(Position, char)>,
    /// A node that began as the answer went on as something else, or held text not yet received.
    pub contradicted: bool,
    /// Units matched, visible or not.
    pub matched: usize,
}

struct Walk<'a, P: Page> {
    page: &'a P,
    brief: &'a Brief<'a, P::Node>,
    reading: Reading<P::Node>,
    position: Position,
    scope: usize,
    /// The depth of the highest element passed through since the last match.
    climbed: usize,
    /// The latest significant characters that matched nothing.
    strays: Vec<char>,
    searches: u32,
    /// Where the strays lead if they are read as the answer's beginning.
    copy: Option<Position>,
    detour: u32,
    since_bookmark: u32,
    unseen: u32,
}

/// The walk's state on entering a node, to go back to if the node is not the answer's.
struct Entry {
    position: Position,
    bookmarks: usize,
    steps: usize,
}

pub fn read<P: Page>(page: &P, brief: &Brief<P::Node>, from: &Bookmark<P::Node>) -> Reading<P::Node> {
    let reading = Reading {
        bookmarks: Vec::new(),
        steps: Vec::new(),
        faint: None,
        nodes: Vec::new(),
        bystanders: Vec::new(),
        first_miss: None,
        contradicted: false,
        matched: 0,
    };
    let mut walk = Walk {
        page,
        brief,
        reading,
        position: from.position,
        scope: from.scope,
        climbed: from.scope,
        strays: Vec::new(),
        searches: 0,
        copy: None,
        detour: 0,
        since_bookmark: 0,
        unseen: 0,
    };
    walk.text(&from.place, from.offset, true);
    if walk.position.index() == 0 && walk.reading.nodes.is_empty() {
        return walk.reading;
    }
    let (mut place, mut kind) = (from.place.clone(), Kind::Text);
    while walk.goes_on()
        && let Some(next) = place.next(page, kind == Kind::Branch)
    {
        place = next;
        kind = page.kind(&place.node);
        walk.climbed = walk.climbed.min(place.depth.saturating_sub(1));
        walk.detour += 1;
        if kind == Kind::Text && !walk.next_text(&place) {
            break;
        }
    }
    walk.reading.matched = walk.position.index();
    walk.reading
}

impl<P: Page> Walk<'_, P> {
    fn is_outside(&self) -> bool {
        self.climbed < self.scope
    }

    fn is_exhausted(&self) -> bool {
        self.position.index() >= self.brief.source.len()
    }

    fn may_detour(&self) -> bool {
        self.detour < if self.is_outside() { DETOUR_OUTSIDE } else { DETOUR_INSIDE }
    }

    fn goes_on(&self) -> bool {
        self.may_detour() && self.unseen < MAX_UNSEEN && (self.brief.look_around || !self.is_exhausted())
    }

    /// False at another answer.
    fn next_text(&mut self, place: &Rc<Place<P::Node>>) -> bool {
        let node = &place.node;
        if self.is_outside() || self.brief.look_around {
            if self.brief.walls.contains(node) {
                return false;
            }
            if self
                .brief
                .bystanders
                .iter()
                .any(|(known, length)| known == node && *length == self.page.length(node))
            {
                return true;
            }
        }
        if self.is_exhausted() {
            self.reading.bystanders.push((node.clone(), self.page.length(node)));
        }
        self.text(place, 0, false);
        true
    }

    /// `resumed` says that the node is known to be the answer's up to the offset.
    fn text(&mut self, place: &Rc<Place<P::Node>>, mut offset: u32, resumed: bool) {
        let entry = Entry {
            position: self.position,
            bookmarks: self.reading.bookmarks.len(),
            steps: self.reading.steps.len(),
        };
        let mut trusted = resumed && entry.position.index() > 0;
        let (mut run, mut astray, mut sight) = (Vec::new(), false, None);
        'node: loop {
            let mut chunk = self.page.read(&place.node, offset, CHUNK);
            let more = chunk.chars().map(char::len_utf16).sum::<usize>() == CHUNK as usize;
            if more && chunk.ends_with('\u{fffd}') {
                chunk.pop();
            }
            for (at, c) in chunk.char_indices() {
                offset += c.len_utf16() as u32;
                if c.is_whitespace() {
                    continue;
                }
                let next = if astray { None } else { self.brief.source.step(self.position, c) };
                if let Some(next) = next {
                    self.position = next;
                    if !trusted && is_significant(c) {
                        run.push(c);
                        trusted = run.len() >= SURE_RUN;
                    }
                } else if !is_significant(c) {
                    continue;
                } else {
                    if !astray {
                        astray = true;
                        self.reading.first_miss.get_or_insert((self.position, c));
                        if trusted {
                            self.strays.clear();
                            self.copy = None;
                        } else {
                            self.reading.contradicted |= resumed && !run.is_empty();
                            self.go_back(&entry);
                            self.copy = self.copy.or(Some(Position::at(0)));
                            for c in run.drain(..) {
                                self.stray(c);
                            }
                        }
                    }
                    self.stray(c);
                    if !self.rejoin() {
                        if self.may_detour() {
                            continue;
                        }
                        break 'node;
                    }
                    (astray, trusted) = (false, true);
                }
                match self.note(place, offset, &mut sight) {
                    Sight::Absent => {
                        self.reading.nodes.push(place.node.clone());
                        return self.go_back(&entry);
                    }
                    Sight::Faint if resumed && self.position.index() > self.brief.shown + CHUNK as usize => {
                        // A long node that cannot be read yet: the rest of it can wait.
                        self.unseen = MAX_UNSEEN;
                        break 'node;
                    }
                    Sight::Faint => {}
                    Sight::Visible => {
                        self.bookmark(place, offset, chunk.get(..at + c.len_utf8()).unwrap_or(""))
                    }
                }
            }
            if !more {
                break;
            }
        }
        if astray && !self.is_outside() && self.close() {
            astray = false;
            if self.note(place, offset, &mut sight) == Sight::Absent {
                return self.go_back(&entry);
            }
        }
        let is_sequel =
            self.brief.source.has_sequel && !self.brief.source.has_text_after(self.position.index());
        self.reading.contradicted |= astray && trusted && !is_sequel;
        if self.position != entry.position {
            self.reading.nodes.push(place.node.clone());
            // Punctuation alone, such as a typing cursor, does not widen the answer's element.
            if trusted || !run.is_empty() {
                self.arrive();
                if !astray {
                    self.strays.clear();
                }
            }
        }
    }

    fn arrive(&mut self) {
        self.scope = self.climbed;
        (self.detour, self.searches, self.copy) = (0, 0, None);
    }

    fn go_back(&mut self, entry: &Entry) {
        self.position = entry.position;
        self.reading.bookmarks.truncate(entry.bookmarks);
        self.reading.steps.truncate(entry.steps);
    }

    /// Takes a character that matched nothing. The walk ends at a copy of the answer.
    fn stray(&mut self, c: char) {
        self.detour += 1;
        self.strays.push(c);
        self.copy = self.copy.and_then(|copy| self.brief.source.step(copy, c));
        let matched = self.position.index();
        let is_copy = self.copy.is_some_and(|copy| {
            copy.index() == matched
                || self.strays.len() >= CLOSING_RUN && copy.index() >= matched.min(SURE_RUN)
        });
        if is_copy && (self.is_outside() || matched < SURE_RUN) {
            self.detour = DETOUR_INSIDE;
        }
    }

    /// True if the strays turn out to be text from further on.
    fn rejoin(&mut self) -> bool {
        // Outside the answer's element, only text that comes straight after it may be its sequel.
        let is_far = self.is_outside() && self.searches >= SEARCHES_OUTSIDE;
        let Some(from) = self.strays.len().checked_sub(SURE_RUN).filter(|_| !is_far && self.may_detour())
        else {
            return false;
        };
        self.searches += 1;
        let found = self.brief.source.find(self.position.index(), &self.strays[from..]);
        self.strays.drain(..from + SURE_RUN / 2);
        if let Some(end) = found {
            self.position = Position::at(end);
            self.strays.clear();
            self.arrive();
        }
        found.is_some()
    }

    /// True if the strays end as the received text does.
    fn close(&mut self) -> bool {
        let source = self.brief.source;
        let Some(from) = self.strays.len().checked_sub(CLOSING_RUN) else { return false };
        let near = source.len() < self.position.index() + 4 * SURE_RUN;
        let found = if near { source.find(self.position.index(), &self.strays[from..]) } else { None };
        found
            .filter(|end| !source.has_text_after(*end))
            .map(|end| self.position = Position::at(end))
            .is_some()
    }

    /// Notes a matched character, and whether its node can be seen.
    fn note(&mut self, place: &Rc<Place<P::Node>>, end: u32, sight: &mut Option<Sight>) -> Sight {
        if self.position.furthest() <= self.brief.shown {
            return Sight::Visible;
        }
        let sight = *sight.get_or_insert_with(|| {
            let sight = self.page.sight(&place.node, end);
            self.unseen = if sight == Sight::Visible { 0 } else { self.unseen + 1 };
            sight
        });
        let step = Step { place: place.clone(), end, position: self.position };
        match sight {
            Sight::Visible => self.reading.steps.push(step),
            Sight::Faint
                if self.reading.faint.as_ref().is_none_or(|faint| Rc::ptr_eq(&faint.place, place)) =>
            {
                self.reading.faint = Some(step);
            }
            _ => {}
        }
        sight
    }

    fn bookmark(&mut self, place: &Rc<Place<P::Node>>, offset: u32, before: &str) {
        self.since_bookmark += 1;
        if self.since_bookmark < BOOKMARK_EVERY {
            return;
        }
        self.since_bookmark = 0;
        let from = before.char_indices().rev().nth(CONTEXT_CHARS - 1).map_or(0, |(at, _)| at);
        self.reading.bookmarks.push(Bookmark {
            place: place.clone(),
            offset,
            position: self.position,
            scope: self.climbed,
            context: before.get(from..).unwrap_or("").into(),
        });
    }
}

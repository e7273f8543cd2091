//! A model's Markdown as HTML that can run nothing and load nothing.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

pub fn to_html(markdown: &str) -> String {
    let mut kept_links = Vec::new();
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let harmless = events.filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::CodeBlock(CodeBlockKind::Indented))),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::CodeBlock)),
        // An image's URL can carry the conversation to another site. Its description stays.
        Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
        Event::Start(Tag::Link { ref dest_url, .. }) => {
            let keep = dest_url.starts_with("https://") || dest_url.starts_with("http://");
            kept_links.push(keep);
            keep.then_some(event)
        }
        Event::End(TagEnd::Link) => kept_links.pop().unwrap_or(false).then_some(event),
        // The page has its own outline, and an answer is a small part of it.
        Event::Start(Tag::Heading { .. }) => Some(Event::Start(Tag::Heading {
            level: HeadingLevel::H3,
            id: None,
            classes: vec![],
            attrs: vec![],
        })),
        Event::End(TagEnd::Heading(_)) => Some(Event::End(TagEnd::Heading(HeadingLevel::H3))),
        other => Some(other),
    });
    let mut page = String::new();
    html::push_html(&mut page, harmless);
    page
}

/// Text that is still growing, with its open marks closed and an unfinished table left out, so that no syntax shows.
pub fn without_loose_ends(markdown: &str) -> String {
    if markdown.matches("```").count() % 2 == 1 {
        return markdown.trim_end_matches('`').into();
    }
    let (whole, block) = split_last_block(markdown);
    // A table is text until the line under its header has ended.
    if block.starts_with('|') && block.matches('\n').count() < 2 {
        return whole.into();
    }
    let line = block.rsplit('\n').next().unwrap_or_default();
    let is_open = |mark: &&str| line.replace(&mark.repeat(2), "").matches(*mark).count() % 2 == 1;
    match ["`", "**", "*"].into_iter().find(is_open).filter(|_| !line.trim_start().starts_with("* ")) {
        Some(mark) if line.ends_with(mark) => markdown[..markdown.len() - mark.len()].into(),
        Some(mark) => [markdown.trim_end(), mark].concat(),
        None => markdown.into(),
    }
}

/// What a page shows if it renders each block only once it is whole.
pub fn with_last_block_raw(markdown: &str) -> String {
    let (whole, block) = split_last_block(markdown);
    let mut page = to_html(whole);
    let raw = [Event::Start(Tag::Paragraph), Event::Text(block.into()), Event::End(TagEnd::Paragraph)];
    html::push_html(&mut page, raw.into_iter());
    page
}

fn split_last_block(markdown: &str) -> (&str, &str) {
    markdown.split_at(markdown.rfind("\n\n").map_or(0, |at| at + 2))
}

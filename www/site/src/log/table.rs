//! The requests, sorted, a page at a time. Only that page is in the DOM, however long the log.

use super::address::Address;
use super::detail::detail;
use super::entry::Entry;
use super::selection::Selection;
use crate::format::{self, NONE, count, or_none};
use crate::readout::{badge, first_visible};
use leptos::prelude::*;
use std::cmp::Ordering;
use streamgauge::GaugeRecord;
use streamgauge::report::Assessment;

const PAGE_ROWS: usize = 20;

#[derive(Clone, Copy)]
enum Cell {
    Started,
    Verdict,
    Text(fn(&GaugeRecord) -> Option<&str>),
    Number(fn(&GaugeRecord) -> Option<f64>, fn(f64) -> String),
}

const COLUMNS: [(&str, Cell); 8] = [
    ("Started", Cell::Started),
    ("First visible", Cell::Number(first_visible, format::duration)),
    ("Verdict", Cell::Verdict),
    ("Decode/s", Cell::Number(|record| record.decode_tps, format::rate)),
    ("Visible/s", Cell::Number(|record| record.visible_tps, format::rate)),
    ("Tokens", Cell::Number(|record| record.answer_tokens.map(f64::from), count)),
    ("Model", Cell::Text(|record| record.model.as_deref())),
    ("Finding", Cell::Text(|record| record.findings.first().map(|finding| finding.kind.as_str()))),
];

#[derive(Clone, Copy, PartialEq)]
struct Order {
    column: usize,
    descending: bool,
}

impl Order {
    /// A column's title, after a minus if it descends. The newest come first by default.
    fn parse(text: &str) -> Self {
        let column = COLUMNS.iter().position(|(title, _)| *title == text.trim_start_matches('-'));
        Self { column: column.unwrap_or(0), descending: column.is_none() || text.starts_with('-') }
    }

    fn spell(self) -> String {
        format!("{}{}", if self.descending { "-" } else { "" }, COLUMNS[self.column].0)
    }

    /// What was not measured goes last either way.
    fn compare(self, first: &Entry, second: &Entry) -> Ordering {
        let (a, b) = (&first.record, &second.record);
        let direct = |order: Ordering| if self.descending { order.reverse() } else { order };
        let present = |a: bool, b: bool| b.cmp(&a);
        match COLUMNS[self.column].1 {
            Cell::Started => direct(first.started_ms.total_cmp(&second.started_ms)),
            Cell::Verdict => direct(first.verdict.cmp(second.verdict)),
            Cell::Text(read) => {
                present(read(a).is_some(), read(b).is_some()).then(direct(read(a).cmp(&read(b))))
            }
            Cell::Number(read, _) => match (read(a), read(b)) {
                (Some(a), Some(b)) => direct(a.total_cmp(&b)),
                (a, b) => present(a.is_some(), b.is_some()),
            },
        }
    }
}

#[component]
pub fn Requests(selection: Selection) -> impl IntoView {
    let Address { sort, filter, request: chosen, .. } = selection.address;
    let order = Memo::new(move |_| Order::parse(&sort.get()));
    let sorted = Memo::new(move |_| {
        let (mut rows, order) = (selection.rows.get(), order.get());
        selection.with_all(|all| rows.sort_by(|&a, &b| order.compare(&all[a], &all[b])));
        rows
    });
    let position = Memo::new(move |_| {
        let key = Some(chosen.get()).filter(|key| !key.is_empty())?;
        let is_it = |entry: &Entry| key.starts_with(&entry.record.id) && entry.key() == key;
        sorted.with(|rows| selection.with_all(|all| rows.iter().position(|&row| is_it(&all[row]))))
    });
    let shown = Memo::new(move |_| sorted.with(|rows| rows.get(position.get().unwrap_or(0)).copied()));
    let entry = Memo::new(move |_| selection.with_all(|all| all.get(shown.get()?).cloned()));
    // A record from another tab leaves the reader on their page. Another order or filter does not.
    let turned_to = RwSignal::new(position.get_untracked().unwrap_or(0) / PAGE_ROWS);
    Effect::watch(move || (order.get(), filter.get()), move |_, _, _| turned_to.set(0), false);
    let page = move || turned_to.get().min(sorted.with(Vec::len).saturating_sub(1) / PAGE_ROWS);

    let rows = move || {
        let on_page: Vec<usize> =
            sorted.with(|rows| rows.iter().skip(page() * PAGE_ROWS).take(PAGE_ROWS).copied().collect());
        selection.with_all(|all| {
            on_page.into_iter().map(|index| row(&all[index], index, shown, chosen)).collect_view()
        })
    };
    let total = move || sorted.with(Vec::len);
    let last = move || ((page() + 1) * PAGE_ROWS).min(total());
    let range = move || {
        let [first, last, total] =
            [page() * PAGE_ROWS + 1, last(), total()].map(|number| count(number as f64));
        format!("{first}–{last} of {total}")
    };
    let back = move |_| turned_to.set(page() - 1);
    let forward = move |_| turned_to.set(page() + 1);
    view! {
        <div class="requests">
            <section class="card" aria-label="Requests">
                <div class="scroller">
                    <table class="data">
                        <thead>
                            <tr>{(0..COLUMNS.len()).map(|column| heading(column, order, sort)).collect_view()}</tr>
                        </thead>
                        <tbody>{rows}</tbody>
                    </table>
                </div>
                <div class="pager">
                    <span class="quiet" role="status">{range}</span>
                    <button class="small" disabled=move || page() == 0 on:click=back>"Previous"</button>
                    <button class="small" disabled=move || last() == total() on:click=forward>"Next"</button>
                </div>
                <p class="quiet">"First visible counts from Enter or the click where that is known, else from the request."</p>
            </section>
            {move || entry.get().map(detail)}
        </div>
    }
    .into_any()
}

fn heading(column: usize, order: Memo<Order>, sort: RwSignal<String>) -> AnyView {
    let (title, cell) = COLUMNS[column];
    let direction = move || {
        let order = order.get();
        (order.column == column).then_some(if order.descending { "descending" } else { "ascending" })
    };
    let sort = move |_| {
        let order = order.get();
        sort.set(Order { column, descending: order.column == column && !order.descending }.spell());
    };
    let is_number = matches!(cell, Cell::Number(..));
    view! {
        <th scope="col" class:number=is_number aria-sort=direction><button on:click=sort>{title}</button></th>
    }
    .into_any()
}

fn row(entry: &Entry, index: usize, shown: Memo<Option<usize>>, chosen: RwSignal<String>) -> AnyView {
    let (record, key) = (&entry.record, entry.key());
    let current = move || shown.get() == Some(index);
    let cells = COLUMNS.map(|(_, cell)| match cell {
        // The button lets a keyboard reach the row; its click bubbles to the row's handler.
        Cell::Started => {
            let pressed = move || current().to_string();
            view! { <td><button aria-pressed=pressed>{format::moment(entry.started_ms)}</button></td> }
                .into_any()
        }
        Cell::Verdict => view! { <td>{badge(&Assessment::of(record))}</td> }.into_any(),
        Cell::Text(read) => view! { <td>{read(record).unwrap_or(NONE).to_owned()}</td> }.into_any(),
        Cell::Number(read, show) => {
            view! { <td class="number">{or_none(read(record), show)}</td> }.into_any()
        }
    });
    let choose = move |_| {
        chosen.set(key.clone());
        request_animation_frame(|| {
            if let Ok(Some(top)) = document().query_selector(".detail > header") {
                crate::browser::reveal(&top);
            }
        });
    };
    view! { <tr class:current=current on:click=choose>{cells}</tr> }.into_any()
}

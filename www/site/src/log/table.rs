//! The requests, sorted, a page at a time. Only that page is in the DOM, however long the log.

use super::detail::detail;
use super::selection::Selection;
use crate::format::{self, NONE, count, or_none};
use crate::readout::verdict;
use leptos::prelude::*;
use std::cmp::Ordering;
use streamgauge::GaugeRecord;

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
    ("First visible", Cell::Number(|record| record.first_visible_ms, format::duration)),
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
    /// What was not measured goes last either way.
    fn compare(self, a: &GaugeRecord, b: &GaugeRecord) -> Ordering {
        let direct = |order: Ordering| if self.descending { order.reverse() } else { order };
        let present = |a: bool, b: bool| b.cmp(&a);
        match COLUMNS[self.column].1 {
            Cell::Started => direct(a.started_at.cmp(&b.started_at)),
            Cell::Verdict => direct(crate::readout::verdict_word(a).cmp(crate::readout::verdict_word(b))),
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
    let order = RwSignal::new(Order { column: 0, descending: true });
    let sorted = Memo::new(move |_| {
        let (mut rows, order) = (selection.rows.get(), order.get());
        selection.all().with(|all| rows.sort_by(|&a, &b| order.compare(&all[a], &all[b])));
        rows
    });
    let (page, chosen) = (RwSignal::new(0), RwSignal::new(None));
    Effect::new(move || {
        sorted.track();
        page.set(0);
    });
    let shown = Memo::new(move |_| {
        sorted.with(|rows| chosen.get().filter(|row| rows.contains(row)).or(rows.first().copied()))
    });
    let record = Memo::new(move |_| selection.all().with(|all| all.get(shown.get()?).cloned()));

    let rows = move || {
        let on_page: Vec<usize> =
            sorted.with(|rows| rows.iter().skip(page.get() * PAGE_ROWS).take(PAGE_ROWS).copied().collect());
        selection.all().with(|all| {
            on_page.into_iter().map(|index| row(&all[index], index, shown, chosen)).collect_view()
        })
    };
    let total = move || sorted.with(Vec::len);
    let last = move || ((page.get() + 1) * PAGE_ROWS).min(total());
    let range = move || {
        let [first, last, total] =
            [page.get() * PAGE_ROWS + 1, last(), total()].map(|number| count(number as f64));
        format!("{first}–{last} of {total}")
    };
    let back = move |_| page.update(|page| *page -= 1);
    let forward = move |_| page.update(|page| *page += 1);
    view! {
        <div class="requests">
            <section class="card" aria-label="Requests">
                <div class="scroller">
                    <table class="data">
                        <thead>
                            <tr>{(0..COLUMNS.len()).map(|column| heading(column, order)).collect_view()}</tr>
                        </thead>
                        <tbody>{rows}</tbody>
                    </table>
                </div>
                <div class="pager">
                    <span class="quiet" role="status">{range}</span>
                    <button class="small" disabled=move || page.get() == 0 on:click=back>"Previous"</button>
                    <button class="small" disabled=move || last() == total() on:click=forward>"Next"</button>
                </div>
            </section>
            {move || record.get().map(detail)}
        </div>
    }
    .into_any()
}

fn heading(column: usize, order: RwSignal<Order>) -> AnyView {
    let (title, cell) = COLUMNS[column];
    let direction = move || {
        let order = order.get();
        (order.column == column).then_some(if order.descending { "descending" } else { "ascending" })
    };
    let sort = move |_| {
        order.update(|order| {
            *order = Order { column, descending: order.column == column && !order.descending }
        })
    };
    let is_number = matches!(cell, Cell::Number(..));
    view! {
        <th scope="col" class:number=is_number aria-sort=direction><button on:click=sort>{title}</button></th>
    }
    .into_any()
}

fn row(
    record: &GaugeRecord,
    index: usize,
    shown: Memo<Option<usize>>,
    chosen: RwSignal<Option<usize>>,
) -> AnyView {
    let current = move || shown.get() == Some(index);
    let cells = COLUMNS.map(|(_, cell)| match cell {
        // The button lets a keyboard reach the row; its click bubbles to the row's handler.
        Cell::Started => {
            let pressed = move || current().to_string();
            view! { <td><button aria-pressed=pressed>{format::moment(&record.started_at)}</button></td> }
                .into_any()
        }
        Cell::Verdict => view! { <td>{verdict(record)}</td> }.into_any(),
        Cell::Text(read) => view! { <td>{read(record).unwrap_or(NONE).to_owned()}</td> }.into_any(),
        Cell::Number(read, show) => {
            view! { <td class="number">{or_none(read(record), show)}</td> }.into_any()
        }
    });
    let choose = move |_| {
        chosen.set(Some(index));
        request_animation_frame(|| {
            if let Ok(Some(top)) = document().query_selector(".detail > header") {
                crate::browser::reveal(&top);
            }
        });
    };
    view! { <tr class:current=current on:click=choose>{cells}</tr> }.into_any()
}

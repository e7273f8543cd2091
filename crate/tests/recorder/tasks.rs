use crate::page::*;
use streamgauge::capture::{Input, TaskEvent};

#[test]
fn a_task_gives_up_its_records_without_a_verdict_when_the_gauge_is_uninstalled() {
    let mut page = Page::new();
    page.give(Input::Task("a".into(), TaskEvent::Start(Default::default())));
    page.chat(post("/chat", ASK));
    assert_eq!(page.records, []);
    page.give(Input::Uninstall);
    let tasks = page.records.into_iter().map(|record| record.task.unwrap());
    assert_eq!(
        Vec::from_iter(tasks.map(|task| (task.attempt, task.useful_ms, task.accepted))),
        [(1, None, None)]
    );
}

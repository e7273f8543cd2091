//! Tasks, and what they cost.

use crate::report::Price;
use crate::report::error::quoted;
use crate::report::fields::Field;
use crate::report::request::{Fingerprint, Request};
use crate::report::run::Members;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};

const TOKENS_PER_PRICE: f64 = 1e6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Tasks {
    pub count: usize,
    pub accepted: usize,
    /// Their requests, in whichever group.
    pub attempts: usize,
}

#[derive(Clone, Default)]
pub(super) struct Spending {
    pub tasks: Tasks,
    cost: f64,
    /// Why the cost cannot be told.
    obstacle: Option<String>,
    /// Requests that gave output and ended before the provider sent its counts.
    partly_counted: usize,
}

struct Task {
    last_attempt: u32,
    group: usize,
    accepted: bool,
}

/// A retry may go to another model, and so to another group. So that no attempt is hidden, a task and the cost
/// of all its requests belong to the group of its last attempt.
pub(super) fn by_group(groups: &[Members], prices: &BTreeMap<String, Price>) -> Vec<Spending> {
    let requests = || {
        let numbered = groups.iter().enumerate();
        numbered.flat_map(|(group, members)| members.requests.iter().map(move |request| (group, *request)))
    };
    let mut tasks = HashMap::<Fingerprint, Task>::new();
    for (group, request) in requests() {
        let Some(id) = request.task else { continue };
        let last_attempt = request.number(Field::ATTEMPT).unwrap_or(0.0) as u32;
        let task = tasks.entry(id).or_insert(Task { last_attempt, group, accepted: false });
        task.accepted |= request.traits.accepted;
        if last_attempt > task.last_attempt {
            (task.last_attempt, task.group) = (last_attempt, group);
        }
    }
    let mut spending = vec![Spending::default(); groups.len()];
    for task in tasks.values() {
        spending[task.group].tasks.count += 1;
        spending[task.group].tasks.accepted += usize::from(task.accepted);
    }
    for (group, request) in requests() {
        let spending = &mut spending[request.task.map_or(group, |id| tasks[&id].group)];
        spending.tasks.attempts += usize::from(request.task.is_some());
        if spending.obstacle.is_none() {
            spending.obstacle = spending.charge(request, prices).err();
        }
    }
    spending
}

impl Spending {
    fn charge(&mut self, request: &Request, prices: &BTreeMap<String, Price>) -> Result<(), String> {
        let (input, output) = (request.number(Field::INPUT_TOKENS), request.number(Field::OUTPUT_TOKENS));
        if request.is_complete() && (input.is_none() || output.is_none()) {
            return Err("a completed request has no token counts from its provider".to_owned());
        }
        let (input_tokens, output_tokens) = (input.unwrap_or(0.0), output.unwrap_or(0.0));
        if input_tokens + output_tokens == 0.0 {
            return Ok(());
        }
        let model = request.traits.model.as_deref().ok_or("a request names no model")?;
        let price = prices.get(model).ok_or_else(|| format!("no price was given for {}", quoted(model)))?;
        let cached = request.number(Field::CACHED_TOKENS).unwrap_or(0.0).min(input_tokens);
        self.cost += (input_tokens - cached) * price.input
            + cached * price.cached.unwrap_or(price.input)
            + output_tokens * price.output;
        self.partly_counted += usize::from(input.is_none() || output.is_none());
        Ok(())
    }

    pub fn per_accepted_task(&self, notes: &mut Vec<String>) -> Option<f64> {
        let no_task = (self.tasks.accepted == 0).then_some("no accepted task ended in this group");
        if let Some(obstacle) = no_task.or(self.obstacle.as_deref()) {
            notes.push(format!("There is no cost per accepted task: {obstacle}."));
            return None;
        }
        if self.partly_counted > 0 {
            notes.push(format!(
                "Requests that ended before their token counts came: {}. The cost is at least as stated.",
                self.partly_counted
            ));
        }
        Some(self.cost / TOKENS_PER_PRICE / self.tasks.accepted as f64)
    }
}

//! A record's numbers, packed.

use crate::export::columns::COLUMNS;
use crate::report::fields::{Field, Fields};

/// The numbers that are not null, in the order of their fields.
#[derive(PartialEq)]
pub(super) struct Numbers {
    /// A bit for each field.
    present: u128,
    values: Values,
}

const _: () = assert!(COLUMNS.len() <= u128::BITS as usize);

#[derive(PartialEq)]
enum Values {
    /// Half the size, and exact for figures as streamgauge rounds them.
    Thousandths(Box<[u32]>),
    Any(Box<[f64]>),
}

impl Numbers {
    pub fn of(fields: &Fields) -> Self {
        let mut present = 0;
        let mut values = Vec::with_capacity(COLUMNS.len());
        for index in 0..COLUMNS.len() {
            if let Some(value) = fields.number(Field(index)) {
                present |= 1 << index;
                values.push(value);
            }
        }
        let thousandths = |value: &f64| (value * 1000.0 + 0.5) as u32;
        let values = if values.iter().all(|value| f64::from(thousandths(value)) / 1000.0 == *value) {
            Values::Thousandths(values.iter().map(thousandths).collect())
        } else {
            Values::Any(values.as_slice().into())
        };
        Self { present, values }
    }

    pub fn get(&self, field: Field) -> Option<f64> {
        let bit = 1 << field.0;
        let index = (self.present & (bit - 1)).count_ones() as usize;
        (self.present & bit != 0).then(|| match &self.values {
            Values::Thousandths(values) => f64::from(values[index]) / 1000.0,
            Values::Any(values) => values[index],
        })
    }
}

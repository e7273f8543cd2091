//! A record's numbers, packed.

use crate::export::columns::COLUMNS;
use crate::report::fields::{Field, Fields};

/// The numbers that are not null, in the order of their fields.
#[derive(PartialEq)]
pub(super) struct Numbers {
    /// A bit for each field. Wasm has no instructions for a `u128`.
    present: [u64; 2],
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
        let mut present = [0; 2];
        let mut values = Vec::with_capacity(COLUMNS.len());
        for index in 0..COLUMNS.len() {
            if let Some(value) = fields.number(Field(index)) {
                present[index / 64] |= 1 << (index % 64);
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
        let (word, bit) = (field.0 / 64, 1 << (field.0 % 64));
        (self.present[word] & bit != 0).then(|| {
            let earlier = if word == 1 { self.present[0].count_ones() } else { 0 };
            self.values.at((earlier + (self.present[word] & (bit - 1)).count_ones()) as usize)
        })
    }
}

impl Values {
    fn at(&self, index: usize) -> f64 {
        match self {
            Values::Thousandths(values) => f64::from(values[index]) / 1000.0,
            Values::Any(values) => values[index],
        }
    }
}

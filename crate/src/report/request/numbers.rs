//! A record's numbers, packed.

use crate::export::columns::COLUMNS;
use crate::report::fields::{Field, Fields};

/// The numbers that are not null. Most are small and rounded to a tenth, and those take two bytes instead of eight.
#[derive(PartialEq)]
pub(super) struct Numbers {
    tenths: Sparse<u16>,
    others: Sparse<f64>,
}

impl Numbers {
    pub fn of(fields: &Fields) -> Self {
        let exact_tenths = |value: f64| {
            Some((value * 10.0 + 0.5) as u16).filter(|tenths| f64::from(*tenths) / 10.0 == value)
        };
        Self {
            tenths: Sparse::of(|field| exact_tenths(fields.number(field)?)),
            others: Sparse::of(|field| fields.number(field).filter(|value| exact_tenths(*value).is_none())),
        }
    }

    pub fn get(&self, field: Field) -> Option<f64> {
        self.tenths.get(field).map(|tenths| f64::from(tenths) / 10.0).or_else(|| self.others.get(field))
    }
}

/// The values of some of the fields, in the order of those fields.
#[derive(PartialEq)]
struct Sparse<T> {
    /// A bit for each field. Wasm has no instructions for a `u128`.
    present: [u64; 2],
    values: Box<[T]>,
}

const _: () = assert!(COLUMNS.len() <= u128::BITS as usize);

impl<T: Copy + Default> Sparse<T> {
    fn of(value_of: impl Fn(Field) -> Option<T>) -> Self {
        let (mut present, mut values, mut count) = ([0; 2], [T::default(); COLUMNS.len()], 0);
        for index in 0..COLUMNS.len() {
            if let Some(value) = value_of(Field(index)) {
                present[index / 64] |= 1 << (index % 64);
                values[count] = value;
                count += 1;
            }
        }
        Self { present, values: values[..count].into() }
    }

    fn get(&self, field: Field) -> Option<T> {
        let (word, bit) = (field.0 / 64, 1 << (field.0 % 64));
        (self.present[word] & bit != 0).then(|| {
            let earlier = if word == 1 { self.present[0].count_ones() } else { 0 };
            self.values[(earlier + (self.present[word] & (bit - 1)).count_ones()) as usize]
        })
    }
}

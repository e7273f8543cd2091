//! The record's fields as data, so that the columns of the CSV and of the SQL tables follow from its declaration.

use std::collections::BTreeMap;

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Text,
    /// Text from a short list.
    Word,
    Flag,
    /// A whole number of so many bits, which is never negative.
    Count(u32),
    Number,
    Nullable(&'static Shape),
    List,
    /// Values of one shape, under names that an app or a server chooses.
    Map(&'static Shape),
    Object(&'static [(&'static str, Shape)]),
}

impl Shape {
    pub const fn without_null(self) -> Self {
        if let Self::Nullable(shape) = self { *shape } else { self }
    }

    /// An object's fields in their order. Anything else has none.
    pub const fn fields(self) -> &'static [(&'static str, Shape)] {
        if let Self::Object(fields) = self.without_null() { fields } else { &[] }
    }
}

pub trait Shaped {
    const SHAPE: Shape;
}

macro_rules! shapes {
    ($($type:ty => $shape:expr,)+) => {$(
        impl Shaped for $type {
            const SHAPE: Shape = $shape;
        }
    )+};
}

shapes! {
    String => Shape::Text,
    bool => Shape::Flag,
    u16 => Shape::Count(u16::BITS),
    u32 => Shape::Count(u32::BITS),
    f64 => Shape::Number,
}

impl<T: Shaped> Shaped for Option<T> {
    const SHAPE: Shape = Shape::Nullable(&T::SHAPE);
}

impl<T> Shaped for Vec<T> {
    const SHAPE: Shape = Shape::List;
}

impl<T: Shaped> Shaped for BTreeMap<String, T> {
    const SHAPE: Shape = Shape::Map(&T::SHAPE);
}

/// Declares the record or its parts: structs that are written as JSON, typed in TypeScript, and [`Shaped`].
macro_rules! parts {
    ($($(#[$meta:meta])* pub struct $name:ident { $($(#[$field_meta:meta])* pub $field:ident: $type:ty,)+ })+) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        $(#[$meta])*
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type,)+
        }

        impl $crate::record::Shaped for $name {
            const SHAPE: $crate::record::Shape =
                $crate::record::Shape::Object(&[$((stringify!($field), <$type as $crate::record::Shaped>::SHAPE),)+]);
        }
    )+};
}
pub(super) use parts;

//! `#[repr(C)]` structs whose fields tile their bytes.
//!
//! There are no padding fields: a gap belongs to the field before it, whose type is then a
//! `Padded`. That nothing is left between the fields is what makes `assert_layout!` sound.

use std::fmt::Write;

use super::text::put;
use crate::interface::reflect::{Length, Scalar, Type};

/// The alignment of `sm::DeviceAddress`.
pub(super) const ADDRESS_ALIGN: u32 = 4;

/// How a value is stored.
pub(super) struct Representation {
    /// The type that users write and read.
    pub value: String,
    /// A type of `shader_macros::layout`, unless the bytes are those of `value`.
    layout: Option<String>,
    /// The size of `value`, if there is no `layout`.
    pub size: u32,
    /// No less than the alignment of `value` on any target.
    pub align: u32,
}

pub(super) fn scalar_size(scalar: Scalar) -> u32 {
    scalar.width().div_ceil(8)
}

pub(super) fn scalar_type(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::I8 => "i8",
        Scalar::U8 => "u8",
        Scalar::I16 => "i16",
        Scalar::U16 => "u16",
        Scalar::I32 => "i32",
        Scalar::U32 => "u32",
        Scalar::I64 => "i64",
        Scalar::U64 => "u64",
        Scalar::F16 => "sm::F16",
        Scalar::F32 => "f32",
        Scalar::F64 => "f64",
        // The floats of machine learning are their bit patterns.
        Scalar::BF16 => "u16",
        Scalar::E5M2
        | Scalar::E4M3
        | Scalar::E3M2
        | Scalar::E2M3
        | Scalar::E2M1
        | Scalar::UE8M0
        | Scalar::MXInt8 => "u8",
    }
}

/// The length with the default specialization constants; 0 for a run-time array.
pub(super) fn default_length(length: Length) -> u32 {
    match length {
        Length::Fixed(length) | Length::Specialized { default: length, .. } => length,
        Length::Runtime => 0,
    }
}

impl Representation {
    pub fn plain(value: String, size: u32, align: u32) -> Self {
        Self { value, layout: None, size, align }
    }

    /// `of_struct` gives the representation of a struct by its index. A stride of 0 means no
    /// padding.
    pub fn of(ty: &Type, of_struct: &dyn Fn(usize) -> Self) -> Self {
        match *ty {
            Type::Scalar(scalar) => Self::scalar(scalar),
            Type::Vector(scalar, count) => Self::scalar(scalar).array(count.into(), 0),
            Type::Matrix { scalar, columns, rows, stride, row_major } => {
                let matrix =
                    Self::scalar(scalar).array(rows.into(), 0).array(columns.into(), stride);
                if row_major {
                    Self { layout: Some(format!("sm::RowMajor<{stride}>")), ..matrix }
                } else {
                    matrix
                }
            }
            Type::Array { ref element, length, stride } => {
                Self::of(element, of_struct).array(default_length(length), stride)
            }
            Type::Struct(index) => of_struct(index),
            Type::Reference(index) => Self::plain(
                format!("sm::DeviceAddress<{}>", of_struct(index).value),
                8,
                ADDRESS_ALIGN,
            ),
        }
    }

    fn scalar(scalar: Scalar) -> Self {
        let size = scalar_size(scalar);
        let layout = (scalar == Scalar::Bool).then(|| "sm::Bool".to_owned());
        Self { value: scalar_type(scalar).to_owned(), layout, size, align: size }
    }

    fn array(self, length: u32, stride: u32) -> Self {
        let stride = if stride == 0 { self.size } else { stride };
        let layout = (!self.fills(stride)).then(|| self.wrap_layout("Stride", stride));
        Self {
            value: format!("[{}; {length}]", self.value),
            layout,
            size: stride.saturating_mul(length),
            ..self
        }
    }

    fn wrap_layout(&self, wrapper: &str, bytes: u32) -> String {
        match &self.layout {
            Some(inner) => format!("sm::{wrapper}<{bytes}, {inner}>"),
            None => format!("sm::{wrapper}<{bytes}>"),
        }
    }

    /// Whether the plain Rust value has exactly the bytes of `room`, so that it needs no `Padded`.
    fn fills(&self, room: u32) -> bool {
        self.layout.is_none() && self.size == room
    }

    /// The type that holds the value in exactly `room` bytes.
    pub fn type_for(&self, room: u32) -> String {
        match &self.layout {
            Some(layout) => format!("sm::Padded<{}, {room}, {layout}>", self.value),
            None if self.size == room => self.value.clone(),
            None => format!("sm::Padded<{}, {room}>", self.value),
        }
    }
}

pub(super) struct Field {
    pub name: String,
    pub doc: String,
    /// The attributes of the declaration's own comment.
    pub comment: String,
    /// From the start of the Rust type.
    pub offset: u32,
    pub stored: Representation,
}

/// A struct of exactly `size` bytes, or of none if it has no fields, with the assertions of its
/// layout.
pub(super) fn definition(name: &str, size: u32, mut fields: Vec<Field>) -> String {
    fields.sort_by_key(|field| field.offset);
    if let Some(first) = fields.first_mut().filter(|first| first.offset > 0) {
        first.stored.layout =
            Some(first.stored.wrap_layout("After", std::mem::take(&mut first.offset)));
    }
    let mut members = String::new();
    let mut offsets = String::new();
    // The alignment that rustc would give the struct, and the highest that its size and offsets
    // allow.
    let mut natural_align = 1;
    let mut possible_align = 1 << size.trailing_zeros().min(3);
    for (index, Field { name, doc, comment, offset, stored }) in fields.iter().enumerate() {
        let room = fields.get(index + 1).map_or(size, |next| next.offset) - offset;
        if stored.fills(room) {
            natural_align = stored.align.max(natural_align);
            if offset % stored.align != 0 {
                possible_align = possible_align.min(1 << offset.trailing_zeros());
            }
        }
        put!(members, "{comment}    /// {doc}\n    pub {name}: {},", stored.type_for(room));
        let _ = write!(offsets, ", {name}: {offset}");
    }
    // Push constants can start or end between two multiples of their widest scalar.
    let packed = if possible_align < natural_align {
        format!(", packed({possible_align})")
    } else {
        String::new()
    };
    let size = if fields.is_empty() { 0 } else { size };
    format!(
        "#[repr(C{packed})]\n#[derive(Clone, Copy, PartialEq, Debug)]\n\
         pub struct {name} {{\n{members}}}\n\
         sm::assert_layout!({name}, {size}{offsets});\n"
    )
}

//! `#[repr(C)]` structs whose fields tile their bytes.
//!
//! There are no padding fields: a gap belongs to the field before it, whose type is then a
//! `Padded`. That nothing is left between the fields is what makes `assert_layout!` sound.

use std::fmt::Write;

use super::derives::Derives;
use super::own_types::OwnTypes;
use super::text::put;
use crate::interface::reflect::{Length, Scalar, Type};
use crate::source::Order;

/// The alignment of `sm::DeviceAddress`.
pub(super) const ADDRESS_ALIGN: u32 = 4;

/// The longest array that serde has implementations for.
const LONGEST_FOR_SERDE: u32 = 32;

/// How a value is stored.
pub(super) struct Representation {
    /// The type that users write and read.
    pub value: String,
    /// A type of `shader_macros::layout`, unless the bytes are those of `value`.
    pub layout: Option<String>,
    /// The size of `value`, if there is no `layout`.
    pub size: u32,
    /// No less than the alignment of `value` on any target.
    pub align: u32,
    /// Whether `value` holds a type of the user's that may have one of several sizes. If it turns
    /// out to have `size`, it needs no `layout`.
    pub is_plain_if_sized: bool,
    pub has_float: bool,
    /// The expression for its default, if it holds a type of the user's. Any other is zeros.
    pub default: Option<String>,
    /// A form of `sm::serde_forms!`, unless `value` implements serde's traits.
    pub form: Option<String>,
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
        Self {
            value,
            layout: None,
            size,
            align,
            is_plain_if_sized: false,
            has_float: false,
            default: None,
            form: None,
        }
    }

    pub fn with_own_default(self) -> Self {
        Self { default: Some(format!("<{} as sm::Default>::default()", self.value)), ..self }
    }

    /// For a type without structs.
    pub fn of_numbers(ty: &Type, own_types: OwnTypes<'_>) -> Self {
        Self::of(ty, own_types, &|_| unreachable!("the type has only numbers"))
    }

    /// `of_struct` gives the representation of a struct by its index. A stride of 0 means no
    /// padding.
    pub fn of(ty: &Type, own_types: OwnTypes<'_>, of_struct: &dyn Fn(usize) -> Self) -> Self {
        if let Some(own) = own_types.representation(ty) {
            return own;
        }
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
                Self::of(element, own_types, of_struct).array(default_length(length), stride)
            }
            Type::Struct(index) => of_struct(index),
            Type::Reference(index) => {
                let value = format!("sm::DeviceAddress<{}>", of_struct(index).value);
                let form = Some(format!("forms::As<{value}, u64>"));
                Self { form, ..Self::plain(value, 8, ADDRESS_ALIGN) }
            }
        }
    }

    pub fn scalar(scalar: Scalar) -> Self {
        let size = scalar_size(scalar);
        Self {
            layout: (scalar == Scalar::Bool).then(|| "sm::Bool".to_owned()),
            has_float: scalar.is_float(),
            form: (scalar == Scalar::F16).then(|| "forms::As<sm::F16, f32>".to_owned()),
            ..Self::plain(scalar_type(scalar).to_owned(), size, size)
        }
    }

    fn array(self, length: u32, stride: u32) -> Self {
        let stride = if stride == 0 { self.size } else { stride };
        let layout = (!self.fills(stride)).then(|| self.wrap_layout("Stride", stride));
        let needs_form = self.form.is_some() || length > LONGEST_FOR_SERDE;
        Self {
            value: format!("[{}; {length}]", self.value),
            layout,
            size: stride.saturating_mul(length),
            is_plain_if_sized: self.is_plain_if_sized && self.size == stride,
            form: needs_form.then(|| format!("forms::Array<{}, {length}>", self.serde_form())),
            default: self.default.map(|element| format!("[{element}; {length}]")),
            ..self
        }
    }

    pub fn serde_form(&self) -> String {
        self.form.clone().unwrap_or_else(|| format!("forms::Plain<{}>", self.value))
    }

    fn wrap_layout(&self, wrapper: &str, bytes: u32) -> String {
        match &self.layout {
            Some(inner) => format!("sm::{wrapper}<{bytes}, {inner}>"),
            None => format!("sm::{wrapper}<{bytes}>"),
        }
    }

    /// Whether the plain Rust value has exactly the bytes of `room`, so that it needs no `Padded`.
    fn fills(&self, room: u32) -> bool {
        self.layout.is_none() && !self.is_plain_if_sized && self.size == room
    }

    fn may_fill(&self, room: u32) -> bool {
        (self.layout.is_none() || self.is_plain_if_sized) && self.size == room
    }

    /// The type that holds the value in exactly `room` bytes.
    pub fn type_for(&self, room: u32) -> String {
        let value = &self.value;
        match &self.layout {
            layout if self.is_plain_if_sized && self.size == room => {
                let layout = layout.as_deref().unwrap_or("sm::Plain");
                let fills = format!("{{ sm::size_of::<{value}>() == {room} }}");
                format!("sm::PlainOrPadded<{value}, {room}, {layout}, {fills}>")
            }
            Some(layout) => format!("sm::Padded<{value}, {room}, {layout}>"),
            None if self.size == room => value.clone(),
            None => format!("sm::Padded<{value}, {room}>"),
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
pub(super) fn definition(
    documentation: &str,
    name: &str,
    size: u32,
    mut fields: Vec<Field>,
    derives: &Derives<'_>,
) -> String {
    fields.order_by_key(|field| field.offset);
    if let Some(first) = fields.first_mut().filter(|first| first.offset > 0) {
        first.stored.layout =
            Some(first.stored.wrap_layout("After", std::mem::take(&mut first.offset)));
        first.stored.is_plain_if_sized = false;
    }
    let packed = packing(&fields, size);
    let mut members = String::new();
    let mut offsets = String::new();
    for (index, Field { name, doc, comment, offset, stored }) in fields.iter().enumerate() {
        let room = room(&fields, index, size);
        let mut ty = stored.type_for(room);
        if packed.is_some() && stored.default.is_some() && stored.fills(room) {
            ty = format!("sm::Packable<{ty}>");
        }
        let attribute = derives.field_attribute(stored, !stored.fills(room));
        put!(members, "{comment}    /// {doc}\n{attribute}    pub {name}: {ty},");
        // `repr(C)` puts the first field at 0.
        if index > 0 {
            let _ = write!(offsets, ", {name}: {offset}");
        }
    }
    let packed = packed.map(|align| format!(", packed({align})")).unwrap_or_default();
    let size = if fields.is_empty() { 0 } else { size };
    let imports = derives.imports();
    let attributes = derives.of_struct(fields.iter().any(|field| field.stored.has_float));
    let default = derives.default_impl(name, &fields);
    format!(
        "{imports}{documentation}#[repr(C{packed})]\n{attributes}\
         pub struct {name} {{\n{members}}}\n\
         sm::assert_layout!({name}, {size}{offsets});\n{default}"
    )
}

/// The bytes from a field to the next, or to the end of a struct of `size` bytes.
fn room(fields: &[Field], index: usize, size: u32) -> u32 {
    fields.get(index + 1).map_or(size, |next| next.offset) - fields[index].offset
}

/// The highest alignment that the size and the offsets allow, if rustc might give the struct a
/// higher one. Push constants can start or end between two multiples of their widest scalar, and
/// the user's types can be aligned more strictly than the layout's rules ask.
fn packing(fields: &[Field], size: u32) -> Option<u32> {
    let mut natural = 1;
    let mut possible = 1 << size.trailing_zeros().min(4);
    for (index, Field { offset, stored, .. }) in fields.iter().enumerate() {
        if stored.may_fill(room(fields, index, size)) {
            natural = stored.align.max(natural);
            if offset % stored.align != 0 {
                possible = possible.min(1 << offset.trailing_zeros());
            }
        }
    }
    (possible < natural).then_some(possible)
}

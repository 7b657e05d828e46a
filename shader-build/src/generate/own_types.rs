//! The user's own types in place of GLSL's, and the assertions that they fit.
//!
//! Such a type has the bytes of the GLSL value. It may differ in two ways, since the usual types
//! do: the columns of a matrix with three rows may be four scalars apart, and a struct may lack the
//! padding at its end. Only rustc knows which is so, and it then picks the field's type.

use std::collections::BTreeMap;

use super::fields::{Representation, scalar_size, scalar_type};
use super::shared::{self, Definitions};
use super::text::put;
use crate::interface::reflect::{Scalar, Type};

/// The highest alignment that a user's type may have, which is that of SIMD vectors.
const MAX_ALIGN: u32 = 16;

/// The setting `types`.
#[derive(Clone, Copy)]
pub(super) struct OwnTypes<'a>(pub &'a BTreeMap<String, String>);

/// A scalar, vector or matrix type.
#[derive(Clone, Copy)]
pub(super) struct Numeric {
    pub scalar: Scalar,
    pub columns: u8,
    pub rows: u8,
}

impl Numeric {
    fn of(ty: &Type) -> Option<Self> {
        match *ty {
            Type::Scalar(scalar) => Some(Self { scalar, columns: 1, rows: 1 }),
            Type::Vector(scalar, rows) => Some(Self { scalar, columns: 1, rows }),
            Type::Matrix { scalar, columns, rows, .. } => Some(Self { scalar, columns, rows }),
            Type::Array { .. } | Type::Struct(_) | Type::Reference(_) => None,
        }
    }

    /// The shortest of its GLSL names.
    pub fn name(self) -> String {
        let (name, prefix) = self.scalar.spelling();
        match (self.columns, self.rows) {
            (1, 1) => name.to_owned(),
            (1, rows) => format!("{prefix}vec{rows}"),
            (columns, rows) if columns == rows => format!("{prefix}mat{columns}"),
            (columns, rows) => format!("{prefix}mat{columns}x{rows}"),
        }
    }

    /// As Rust arrays.
    fn value(self) -> String {
        let array = |element, length| match length {
            1 => element,
            _ => format!("[{element}; {length}]"),
        };
        array(array(scalar_type(self.scalar).to_owned(), self.rows), self.columns)
    }

    fn size(self) -> u32 {
        scalar_size(self.scalar) * u32::from(self.columns * self.rows)
    }

    /// The matrix with a fourth row as padding, as glam's `Mat3A` has.
    fn widened(self) -> Option<Self> {
        (self.columns > 1 && self.rows == 3).then_some(Self { rows: 4, ..self })
    }

    /// The types that size alone does not tell from this one: those with other scalars, or with
    /// rows and columns swapped. GLSL names a matrix by columns first, and most libraries by rows.
    fn lookalikes(self) -> Vec<Self> {
        if self.columns > 1 {
            let forms = [self].into_iter().chain(self.widened());
            let oblong = forms.filter(|it| it.columns != it.rows);
            return oblong.map(|it| Self { columns: it.rows, rows: it.columns, ..it }).collect();
        }
        // For any other scalar, an integer may well stand in.
        let is_native = |it: Scalar| it.is_integer() || matches!(it, Scalar::F32 | Scalar::F64);
        let is_alike = |&other: &Scalar| {
            other != self.scalar && other.width() == self.scalar.width() && is_native(other)
        };
        let others = Scalar::ALL.into_iter().filter(is_alike).filter(|_| is_native(self.scalar));
        others.map(|scalar| Self { scalar, ..self }).collect()
    }
}

impl<'a> OwnTypes<'a> {
    pub const NONE: OwnTypes<'static> = {
        // Rust 1.88 would drop a temporary here.
        static EMPTY: BTreeMap<String, String> = BTreeMap::new();
        OwnTypes(&EMPTY)
    };

    pub fn of_struct(self, name: &str) -> Option<&'a str> {
        self.0.get(name).map(String::as_str)
    }

    fn of_numeric(self, ty: &Type) -> Option<(Numeric, &'a str)> {
        let numeric = if self.0.is_empty() { None } else { Numeric::of(ty) }?;
        Some((numeric, self.0.get(&numeric.name())?))
    }

    /// How a scalar, vector or matrix is stored, if the user has a type for it.
    pub fn representation(self, ty: &Type) -> Option<Representation> {
        let (numeric, rust) = self.of_numeric(ty)?;
        let own = |size| Representation {
            has_float: numeric.scalar.is_float(),
            ..representation(rust, size)
        };
        let Type::Matrix { stride, row_major, columns, .. } = *ty else {
            return Some(own(numeric.size()));
        };
        let columns = u32::from(columns);
        let stride = if stride == 0 { numeric.size() / columns } else { stride };
        let mut stored = own(stride * columns);
        stored.is_plain_if_sized = !row_major && numeric.widened().is_some();
        if row_major || stored.is_plain_if_sized || stored.size != numeric.size() {
            let order = if row_major { "RowMajor" } else { "Stride" };
            let value = numeric.value();
            stored.layout = Some(format!("sm::Columns<{value}, sm::{order}<{stride}>>"));
        }
        Some(stored)
    }

    /// Adds the assertions for the user's type that `ty` holds, if that is no struct.
    pub fn assert(self, ty: &Type, definitions: &mut Definitions) {
        let Some((numeric, rust)) = self.of_numeric(ty.innermost()) else { return };
        let mut assertions = Assertions::new(rust, format!("type `{}`", numeric.name()));
        let size = numeric.size();
        match numeric.widened().map(Numeric::size) {
            Some(wide) => {
                assertions.size(&format!("{size} | {wide}"), &format!("{size} or {wide}"))
            }
            None => assertions.size(&size.to_string(), &size.to_string()),
        }
        let converts = |from: Numeric| format!("sm::Converts::<{rust}, {}>::HOLDS", from.value());
        for other in numeric.lookalikes() {
            let reason = format!(
                "it converts from `{}` as one for `{}` would, and not from `{}`",
                other.value(),
                other.name(),
                numeric.value(),
            );
            assertions.add(&format!("{} || !{}", converts(numeric), converts(other)), &reason);
        }
        shared::add(definitions, &assertions.finish());
    }
}

/// A user's type of `size` bytes.
pub(super) fn representation(rust: &str, size: u32) -> Representation {
    Representation::plain(rust.to_owned(), size, align_for(size)).with_own_default()
}

/// The highest alignment that a user's type of `size` bytes can have.
pub(super) fn align_for(size: u32) -> u32 {
    1 << size.trailing_zeros().min(MAX_ALIGN.ilog2())
}

/// What must hold of a user's type, each with a message that names both types.
pub(super) struct Assertions<'a> {
    rust: &'a str,
    /// Such as "struct `Light`".
    glsl: String,
    source: String,
}

impl<'a> Assertions<'a> {
    pub fn new(rust: &'a str, glsl: String) -> Self {
        let source =
            format!("use sm::Otherwise as _;\nconst _: () = sm::require_pod::<{rust}>();\n");
        let mut assertions = Self { rust, glsl, source };
        let reason = format!("its alignment must be at most {MAX_ALIGN} bytes");
        assertions.add(&format!("sm::align_of::<{rust}>() <= {MAX_ALIGN}"), &reason);
        assertions
    }

    pub fn size(&mut self, pattern: &str, words: &str) {
        let condition = format!("::core::matches!(sm::size_of::<{}>(), {pattern})", self.rust);
        self.add(&condition, &format!("its size must be {words} bytes"));
    }

    pub fn offset(&mut self, field: &str, offset: u32) {
        let condition = format!("sm::offset_of!({}, {field}) == {offset}", self.rust);
        self.add(&condition, &format!("it must have a field `{field}` at offset {offset}"));
    }

    /// For what no type can meet.
    pub fn refuse(&mut self, reason: &str) {
        let message = self.message(reason);
        put!(self.source, "::core::compile_error!({message:?});");
    }

    fn add(&mut self, condition: &str, reason: &str) {
        // On one line, which rustc shows if the condition does not even compile.
        let message = self.message(reason);
        put!(self.source, "const _: () = ::core::assert!({condition}, {message:?});");
    }

    fn message(&self, reason: &str) -> String {
        format!("`{}` cannot stand for the GLSL {}: {reason}", self.rust, self.glsl)
    }

    pub fn finish(self) -> String {
        self.source
    }
}

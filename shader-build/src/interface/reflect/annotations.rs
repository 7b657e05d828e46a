//! What only the source tells, and only the generated Rust needs: comments, macros, and constants
//! that are more than a scalar.

use serde::{Deserialize, Serialize};

use super::model::{Length, Origin, Type};
use crate::ir::{self, ExprId, Module};
use crate::source::diagnostic::Span;
use crate::source::{Order, SourceMap};

/// The scalars that one shader's arrays may have together. rustc pays for each, used or not.
const ARRAY_SCALARS: usize = 65_536;

/// Empty for a module without source.
#[derive(Clone, Default, Debug, Serialize, Deserialize)]
pub(crate) struct Annotations {
    /// The constants in the order of declaration, and then the macros.
    pub values: Vec<Value>,
    /// Sorted by their keys.
    comments: Vec<Comment>,
    array_scalars: usize,
}

/// A `const` vector, matrix or array, or a macro that is a constant.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Value {
    pub name: String,
    pub is_macro: bool,
    /// It has no structs, and every length is fixed.
    pub ty: Type,
    /// Each scalar as in [`Constant::bits`](super::Constant::bits), a matrix by columns.
    pub bits: Vec<u64>,
    /// An index into [`Reflection::files`](super::Reflection::files).
    pub file: usize,
    pub comment: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Comment {
    origin: Origin,
    /// All that one use of a macro declares has one origin.
    name: String,
    text: String,
}

fn key(Origin { file, line, column }: Origin, name: &str) -> (usize, u32, u32, &str) {
    (file, line, column, name)
}

/// Finds the comment of the declaration whose name is at a place.
type CommentFinder<'a> = &'a dyn Fn(Span) -> Option<String>;

impl Annotations {
    /// `module` is as the checker left it. `comment` is `None` if the shader has no comments.
    pub fn new(module: &Module, source: &dyn SourceMap, comment: Option<CommentFinder>) -> Self {
        let mut annotations = Self::default();
        for &id in &module.globals {
            let variable = &module[id];
            if !matches!(variable.ty, ir::Type::Vector(_, 1))
                && let Some(expr) = module.fixed_value(id)
                && let Some(value) = annotations.add(module, module.public_name(variable), expr)
            {
                value.file = source.position(variable.span).file;
                value.comment = comment.and_then(|comment| comment(variable.span));
            }
        }
        annotations
            .comments
            .extend(comment.into_iter().flat_map(|it| comments(module, source, it)));
        annotations
    }

    /// Adds a constant expression of `module`, unless Rust is not to have it.
    pub fn add(&mut self, module: &Module, name: &str, expr: ExprId) -> Option<&mut Value> {
        let ty = plain_type(module, module[expr].ty)?;
        let bits = module.value(expr)?;
        if let Type::Array { .. } = ty {
            self.array_scalars =
                Some(self.array_scalars + bits.len()).filter(|&all| all <= ARRAY_SCALARS)?;
        }
        let name = name.to_owned();
        let bits = bits.to_vec();
        self.values.push(Value { name, is_macro: false, ty, bits, file: 0, comment: None });
        self.values.last_mut()
    }

    /// The `///` comment of a global, a struct, a block or a member.
    pub fn comment(&self, origin: Origin, name: &str) -> Option<&str> {
        let found =
            self.comments.binary_search_by_key(&key(origin, name), |it| key(it.origin, &it.name));
        found.ok().map(|at| self.comments[at].text.as_str())
    }
}

fn comments(module: &Module, source: &dyn SourceMap, comment: CommentFinder) -> Vec<Comment> {
    let mut comments = Vec::new();
    let mut look_up = |span: Span, name: &str| {
        if let Some(text) = comment(span) {
            let at = source.position(span);
            let origin = Origin { file: at.file, line: at.line, column: at.column };
            comments.push(Comment { origin, name: name.to_owned(), text });
        }
    };
    for &id in &module.globals {
        look_up(module[id].span, module.public_name(&module[id]));
    }
    for id in module.types.struct_ids() {
        let declared = &module.types[id];
        look_up(declared.span, declared.name.map_or("", |name| module.names.text(name)));
        for member in &declared.members {
            look_up(member.span, module.names.text(member.name));
        }
    }
    comments.order_by(|one, other| key(one.origin, &one.name).cmp(&key(other.origin, &other.name)));
    comments
}

/// `None` for anything but numbers, and arrays of them.
fn plain_type(module: &Module, ty: ir::Type) -> Option<Type> {
    Some(match (ty, module.types.length(ty)) {
        (ir::Type::Vector(scalar, 1), _) => Type::Scalar(scalar),
        (ir::Type::Vector(scalar, size), _) => Type::Vector(scalar, size),
        (ir::Type::Matrix(scalar, columns, rows), _) => {
            Type::Matrix { scalar, columns, rows, stride: 0, row_major: false }
        }
        (ir::Type::Array(id), Some(ir::Length::Fixed(length))) => Type::Array {
            element: Box::new(plain_type(module, module.types[id].element)?),
            length: Length::Fixed(length),
            stride: 0,
        },
        _ => return None,
    })
}

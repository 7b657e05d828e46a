//! The types that programs use.

use std::fmt;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Scalar {
    Bool,
    Int(u32),
    Uint(u32),
    Float(u32),
}

pub const INT: Scalar = Scalar::Int(32);
pub const UINT: Scalar = Scalar::Uint(32);
pub const FLOAT: Scalar = Scalar::Float(32);

impl Scalar {
    /// The bits that it takes in a buffer.
    pub fn width(self) -> u32 {
        match self {
            Self::Bool => 32,
            Self::Int(width) | Self::Uint(width) | Self::Float(width) => width,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    /// A scalar of this type, or for more rows a vector.
    pub fn vector(self, rows: usize) -> Type {
        self.matrix(1, rows)
    }

    pub fn matrix(self, columns: usize, rows: usize) -> Type {
        Type::Numeric { scalar: self, columns, rows }
    }

    /// A literal of exactly this type, with no sign in front.
    pub fn literal(self, value: u64) -> String {
        match self {
            Self::Bool => (value & 1 == 1).to_string(),
            INT => value.to_string(),
            UINT => format!("{value}u"),
            Self::Int(64) => format!("{value}l"),
            Self::Uint(64) => format!("{value:#x}ul"),
            FLOAT => format!("{value}.0"),
            Self::Float(_) => format!("{value}.0lf"),
            _ => format!("{}({value})", self.vector(1)),
        }
    }

    /// The scalar's name, and what precedes `vec` and `mat`.
    fn spelling(self) -> (String, String) {
        let (name, prefix) = match self {
            Self::Bool => ("bool", "b"),
            INT => ("int", "i"),
            UINT => ("uint", "u"),
            FLOAT => ("float", ""),
            Self::Float(_) => ("double", "d"),
            Self::Int(width) => return (format!("int{width}_t"), format!("i{width}")),
            Self::Uint(width) => return (format!("uint{width}_t"), format!("u{width}")),
        };
        (name.to_owned(), prefix.to_owned())
    }
}

#[derive(Clone, PartialEq, Debug)]
pub enum Type {
    /// A scalar has one column of one row, and a vector one column.
    Numeric {
        scalar: Scalar,
        columns: usize,
        rows: usize,
    },
    Array(Rc<Type>, usize),
    /// The struct `S` with this number. Its members are `m0`, `m1` and so on.
    Struct(usize, Rc<[Type]>),
}

impl Type {
    /// What one step of indexing or member selection reaches: the text of the step, and its type.
    pub fn parts(&self) -> Vec<(String, Type)> {
        let indexed = |count: usize, part: Type| {
            (0..count).map(|index| (format!("[{index}]"), part.clone())).collect()
        };
        match *self {
            Self::Numeric { rows: 1, .. } => Vec::new(),
            Self::Numeric { scalar, columns: 1, rows } => indexed(rows, scalar.vector(1)),
            Self::Numeric { scalar, columns, rows } => indexed(columns, scalar.vector(rows)),
            Self::Array(ref element, length) => indexed(length, Type::clone(element)),
            Self::Struct(_, ref members) => {
                (0..).zip(members.iter()).map(|(n, ty)| (format!(".m{n}"), ty.clone())).collect()
            }
        }
    }

    pub fn components(&self) -> usize {
        match self {
            Self::Numeric { columns, rows, .. } => columns * rows,
            Self::Array(element, length) => element.components() * length,
            Self::Struct(_, members) => members.iter().map(Self::components).sum(),
        }
    }

    pub fn holds(&self, wanted: fn(Scalar) -> bool) -> bool {
        match self {
            Self::Numeric { scalar, .. } => wanted(*scalar),
            Self::Array(element, _) => element.holds(wanted),
            Self::Struct(_, members) => members.iter().any(|member| member.holds(wanted)),
        }
    }

    /// Whether selections and swizzles lead from this type to that one. A written swizzle repeats
    /// no component.
    pub fn reaches(&self, wanted: &Type, writing: bool) -> bool {
        self == wanted
            || match (self, wanted) {
                (
                    Self::Numeric { scalar, rows, .. },
                    Self::Numeric { scalar: same, columns: 1, rows: count },
                ) => scalar == same && (count <= rows || !writing),
                (Self::Numeric { .. }, _) => false,
                (Self::Array(element, _), _) => element.reaches(wanted, writing),
                (Self::Struct(_, members), _) => {
                    members.iter().any(|member| member.reaches(wanted, writing))
                }
            }
    }

    /// The type's name and its array sizes, outermost first.
    pub fn spelling(&self) -> (String, String) {
        let name = match self {
            Self::Numeric { scalar, rows: 1, .. } => scalar.spelling().0,
            Self::Numeric { scalar, columns: 1, rows } => {
                format!("{}vec{rows}", scalar.spelling().1)
            }
            Self::Numeric { scalar, columns, rows } => {
                format!("{}mat{columns}x{rows}", scalar.spelling().1)
            }
            Self::Struct(number, _) => format!("S{number}"),
            Self::Array(element, length) => {
                let (name, inner) = element.spelling();
                return (name, format!("[{length}]{inner}"));
            }
        };
        (name, String::new())
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, sizes) = self.spelling();
        write!(f, "{name}{sizes}")
    }
}

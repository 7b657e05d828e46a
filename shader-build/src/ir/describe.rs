//! Types and operators as GLSL spells them, for messages and reflection.

use super::{BinaryOp, Dim, Image, ImageClass, Length, Module, Scalar, Type};

impl Scalar {
    /// The scalar's name, and what stands before `vec`, `mat` and `sampler` in the names of types made of it.
    pub(crate) const fn spelling(self) -> (&'static str, &'static str) {
        match self {
            Self::Bool => ("bool", "b"),
            Self::I8 => ("int8_t", "i8"),
            Self::U8 => ("uint8_t", "u8"),
            Self::I16 => ("int16_t", "i16"),
            Self::U16 => ("uint16_t", "u16"),
            Self::I32 => ("int", "i"),
            Self::U32 => ("uint", "u"),
            Self::I64 => ("int64_t", "i64"),
            Self::U64 => ("uint64_t", "u64"),
            Self::F16 => ("float16_t", "f16"),
            Self::F32 => ("float", ""),
            Self::F64 => ("double", "d"),
        }
    }
}

impl Image {
    fn spelling(self) -> String {
        let dim = Dim::SPELLINGS
            .iter()
            .find(|row| row.0 == self.dim && self.class != ImageClass::Subpass);
        let suffix = |present: bool, text: &'static str| if present { text } else { "" };
        [
            self.scalar.spelling().1,
            ImageClass::SPELLINGS[self.class as usize].1,
            dim.map_or("", |row| row.1),
            suffix(self.multisampled, "MS"),
            suffix(self.arrayed, "Array"),
            suffix(self.shadow, "Shadow"),
        ]
        .concat()
    }
}

impl BinaryOp {
    pub(crate) fn spelling(self) -> &'static str {
        const SPELLINGS: [&str; 19] = [
            "*", "/", "%", "+", "-", "<<", ">>", "<", ">", "<=", ">=", "==", "!=", "&", "^", "|",
            "&&", "^^", "||",
        ];
        SPELLINGS[self as usize]
    }
}

impl Module {
    pub fn describe(&self, ty: Type) -> String {
        match ty {
            Type::Void => "void".into(),
            Type::Vector(scalar, 1) => scalar.spelling().0.into(),
            Type::Vector(scalar, size) => format!("{}vec{size}", scalar.spelling().1),
            Type::Matrix(scalar, columns, rows) if columns == rows => {
                format!("{}mat{rows}", scalar.spelling().1)
            }
            Type::Matrix(scalar, columns, rows) => {
                format!("{}mat{columns}x{rows}", scalar.spelling().1)
            }
            Type::Array(_) => {
                let (mut text, mut ty) = (self.describe(self.types.innermost(ty)), ty);
                while let Type::Array(id) = ty {
                    text += &format!("[{}]", describe_length(self.types[id].length));
                    ty = self.types[id].element;
                }
                text
            }
            Type::Struct(id) | Type::Reference(id) => {
                self.types[id].name.map_or("struct", |name| self.names.text(name)).into()
            }
            Type::Cooperative(scalar, shape) => {
                let arguments = self.types.cooperative(shape).map(describe_length);
                format!("coopmat<{}, {}>", scalar.spelling().0, arguments.join(", "))
            }
            Type::Image(image) => image.spelling(),
            Type::Sampler { shadow: false } => "sampler".into(),
            Type::Sampler { shadow: true } => "samplerShadow".into(),
            Type::AccelerationStructure => "accelerationStructureEXT".into(),
            Type::RayQuery => "rayQueryEXT".into(),
            Type::String => "string".into(),
        }
    }
}

fn describe_length(length: Length) -> String {
    match length {
        Length::Fixed(length) => length.to_string(),
        Length::Specialized { default, .. } => format!("specialized {default}"),
        Length::Unsized => String::new(),
    }
}

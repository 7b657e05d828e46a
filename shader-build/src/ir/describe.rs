//! Names and types as GLSL spells them, for messages and reflection.

use super::{Length, Module, Type};
use crate::source::names::Symbol;

impl Module {
    /// A name as messages show it.
    pub fn quoted(&self, symbol: Symbol) -> String {
        format!("`{}`", self.names.text(symbol))
    }

    /// A type as messages show it.
    pub fn shown(&self, ty: Type) -> String {
        format!("`{}`", self.describe(ty))
    }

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
                let mut text = self.describe(self.types.innermost(ty));
                let mut ty = ty;
                while let Type::Array(id) = ty {
                    text += &format!("[{}]", describe_length(self.types[id].length));
                    ty = self.types[id].element;
                }
                text
            }
            Type::Struct(id) | Type::Reference(id) | Type::Buffer(id) => {
                self.types[id].name.map_or("struct", |name| self.names.text(name)).into()
            }
            Type::Cooperative(scalar, shape) => {
                let arguments = self.types.cooperative(shape).map(describe_length);
                if shape.is_vendors {
                    let kind = if scalar.is_float() { "f" } else { &scalar.spelling().0[..1] };
                    let sizes = arguments[..3].join(", ");
                    return format!("{kind}coopmatNV<{}, {sizes}>", scalar.width());
                }
                format!("coopmat<{}, {}>", scalar.spelling().0, arguments.join(", "))
            }
            Type::Long(scalar, id) => {
                let name = if id.is_cooperative { "coopvecNV" } else { "vector" };
                format!("{name}<{}, {}>", scalar.spelling().0, describe_length(self.types.long(id)))
            }
            Type::Tensor(id) => {
                let mut arguments =
                    Vec::from_iter(self.types.tensor(id).iter().copied().map(describe_length));
                if let (true, Length::Fixed(flag)) = (id.is_view, self.types.tensor(id)[1]) {
                    arguments[1] = (flag != 0).to_string();
                }
                let name = if id.is_view { "tensorViewNV" } else { "tensorLayoutNV" };
                format!("{name}<{}>", arguments.join(", "))
            }
            Type::StorageTensor(scalar, rank) => {
                format!("tensorARM<{}, {rank}>", scalar.spelling().0)
            }
            Type::Intrinsic(id) => format!("spirv_type(id = {})", self.intrinsics.get(id).number),
            Type::Function => "function".into(),
            Type::Image(image) => image.spelling(),
            Type::Sampler { shadow: false } => "sampler".into(),
            Type::Sampler { shadow: true } => "samplerShadow".into(),
            Type::Opaque(opaque) => opaque.spelling().into(),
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

//! Expands a row into the overloads that could take a given call.

use super::row::*;
use super::texture;
use crate::ir::{Image, ImageClass, Length, Types};

/// One overload with concrete types.
#[derive(Clone)]
pub(crate) struct Signature {
    pub parameters: Vec<(Type, Mode)>,
    pub result: Type,
    /// What the overload needs beyond its row's gate.
    pub gate: Gate,
    /// What `T` stands for.
    pub generic: Type,
}

impl BuiltInFunction {
    /// Appends every overload whose `T` is made of `scalars`. Texture and image functions take their overloads from the
    /// first of `arguments`.
    pub fn expand(
        &self,
        types: &mut Types,
        arguments: &[Type],
        scalars: Contents,
        found: &mut Vec<Signature>,
    ) {
        if self.is_derived() {
            return texture::expand(self, types, arguments, found);
        }
        let shapes: Vec<Type> = match self.family.1 {
            Shapes::Sizes(from, to) => (from..=to).map(|size| Type::Vector(F32, size)).collect(),
            Shapes::Matrices => {
                (0..9).map(|at| Type::Matrix(F32, 2 + at / 3, 2 + at % 3)).collect()
            }
            Shapes::Squares => (2..=4).map(|size| Type::Matrix(F32, size, size)).collect(),
        };
        for scalar in Scalar::ALL
            .into_iter()
            .filter(|&scalar| self.family.0.has(scalar) && scalars.has(scalar))
        {
            for shape in &shapes {
                self.instantiate(types, arguments, shape.with_scalar(scalar), found);
            }
        }
    }

    /// Appends the few overloads that are likely to match the arguments exactly.
    pub fn guess(
        &self,
        types: &mut Types,
        arguments: &[Type],
        scalars: Contents,
        found: &mut Vec<Signature>,
    ) {
        if self.is_derived() {
            return texture::expand(self, types, arguments, found);
        }
        let (mut generic, mut position) = (Type::FLOAT, 0);
        while position < self.parameters.len() && position < arguments.len() {
            if let Pattern::Generic = self.parameters[position].pattern {
                generic = arguments[position];
                break;
            }
            position += 1;
        }
        let scalar = match (generic, self.family.1) {
            (Type::Vector(scalar, size), Shapes::Sizes(from, to)) if from <= size && size <= to => {
                scalar
            }
            (Type::Matrix(scalar, ..), Shapes::Matrices) => scalar,
            (Type::Matrix(scalar, columns, rows), Shapes::Squares) if columns == rows => scalar,
            _ => return,
        };
        if self.family.0.has(scalar) && scalars.has(scalar) {
            self.instantiate(types, arguments, generic, found);
        }
    }

    pub(super) fn is_derived(&self) -> bool {
        matches!(self.lowering, Lowering::Texture(_) | Lowering::Query(_) | Lowering::SubpassLoad)
    }

    fn takes(&self, image: Image) -> bool {
        let is_sparse = matches!(self.lowering, Lowering::ImageRead { sparse: true });
        image.class == ImageClass::Storage && (!is_sparse || image.can_be_sparse())
    }

    fn instantiate(
        &self,
        types: &mut Types,
        arguments: &[Type],
        generic: Type,
        found: &mut Vec<Signature>,
    ) {
        let (mut parameters, mut spreads) = (Vec::with_capacity(self.parameters.len()), false);
        for parameter in self.parameters {
            match (parameter.pattern, arguments) {
                (Pattern::ImageAt, &[ty @ Type::Image(image), ..])
                    if generic.scalar() == Some(image.scalar) && self.takes(image) =>
                {
                    parameters.extend([
                        (ty, Mode::In),
                        (Type::Vector(I32, image.texel_axes()), Mode::In),
                    ]);
                    parameters.extend(image.multisampled.then_some((Type::INT, Mode::In)));
                }
                (Pattern::ImageAt, _) => return,
                (Pattern::Rest, _) => parameters
                    .extend(arguments.iter().skip(parameters.len()).map(|&ty| (ty, Mode::In))),
                (pattern, _) => {
                    spreads |= matches!(pattern, Pattern::Spread);
                    parameters.push((pattern.resolve(types, arguments, generic), parameter.mode));
                }
            }
        }
        let result = self.result.resolve(types, arguments, generic);
        let signature = Signature { parameters, result, gate: Gate::ALWAYS, generic };
        if spreads && !generic.is_scalar() {
            let mut narrow = signature.clone();
            for (parameter, written) in narrow.parameters.iter_mut().zip(self.parameters) {
                if let Pattern::Spread = written.pattern {
                    parameter.0 = types.part(generic, 0);
                }
            }
            found.push(narrow);
        }
        if self.optional > 0 {
            let mut short = signature.clone();
            short.parameters.truncate(signature.parameters.len() - self.optional as usize);
            found.push(short);
        }
        found.push(signature);
    }
}

impl Pattern {
    fn resolve(self, types: &mut Types, arguments: &[Type], generic: Type) -> Type {
        let (scalar, columns, rows) = match generic {
            Type::Matrix(scalar, columns, rows) => (scalar, columns, rows),
            Type::Vector(scalar, size) => (scalar, 1, size),
            _ => return generic,
        };
        match self {
            Self::Generic | Self::Spread | Self::ImageAt | Self::Rest => generic,
            Self::Component => Type::Vector(scalar, 1),
            Self::Like(other) => generic.with_scalar(other),
            Self::Signed => generic.with_scalar(Scalar::integer(scalar.width(), true)),
            Self::SignedComponent => Type::Vector(Scalar::integer(scalar.width(), true), 1),
            Self::Unsigned => generic.with_scalar(Scalar::integer(scalar.width(), false)),
            Self::Accumulator { signed } => {
                Type::Vector(Scalar::integer(scalar.width().max(32), signed), 1)
            }
            Self::Column => Type::Vector(scalar, rows),
            Self::Row => Type::Vector(scalar, columns),
            Self::Transposed => Type::Matrix(scalar, rows, columns),
            Self::Pair => Type::Vector(scalar, 2),
            Self::Texel => Type::Vector(scalar, 4),
            Self::Argument(position) => {
                arguments.get(position as usize).copied().unwrap_or(Type::Void)
            }
            Self::Array(element, length) => types.array_of(*element, Length::Fixed(length)),
            Self::Exact(ty) => ty,
        }
    }
}

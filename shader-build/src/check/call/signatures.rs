//! Expands a row into the overloads that could take a given call.

use super::texture_signatures;
use crate::ir::{Length, Types};
use crate::language::Extension::EXT_shader_64bit_indexing;
use crate::language::Scalar::{F32, I32};
use crate::language::builtins::{
    BuiltInFunction, Lowering, ON_COOPERATIVE_VECTORS, Passing, Pattern, Shapes,
};
use crate::language::{Contents, Gate, Image, ImageClass, Scalar, Type};

/// One overload with concrete types.
#[derive(Clone)]
pub(crate) struct Signature {
    pub parameters: Vec<(Type, Passing)>,
    pub result: Type,
    /// What the overload needs beyond its row's gate.
    pub gate: Gate,
    /// What `T` stands for.
    pub generic: Type,
}

/// Appends every overload whose `T` is made of `scalars`. Texture and image functions take their
/// overloads from the first of `arguments`.
pub(super) fn expand(
    row: &BuiltInFunction,
    types: &mut Types,
    arguments: &[Type],
    scalars: Contents,
    found: &mut Vec<Signature>,
) {
    if is_derived(row) {
        return texture_signatures::expand(row, types, arguments, found);
    }
    let mut shapes: Vec<Type> = match row.family.1 {
        Shapes::Sizes(from, to) => (from..=to).map(|size| Type::Vector(F32, size)).collect(),
        Shapes::Matrices => (0..9).map(|at| Type::Matrix(F32, 2 + at / 3, 2 + at % 3)).collect(),
        Shapes::Squares => (2..=4).map(|size| Type::Matrix(F32, size, size)).collect(),
    };
    shapes.extend(arguments.iter().find(|&&ty| takes_long(row, ty)));
    for scalar in
        Scalar::ALL.into_iter().filter(|&scalar| row.family.0.has(scalar) && scalars.has(scalar))
    {
        for shape in &shapes {
            instantiate(row, types, arguments, shape.with_scalar(scalar), found);
        }
    }
}

/// Appends the few overloads that are likely to match the arguments exactly.
pub(super) fn guess(
    row: &BuiltInFunction,
    types: &mut Types,
    arguments: &[Type],
    scalars: Contents,
    found: &mut Vec<Signature>,
) {
    if is_derived(row) {
        return texture_signatures::expand(row, types, arguments, found);
    }
    let mut generic = Type::FLOAT;
    let mut position = 0;
    while position < row.parameters.len() && position < arguments.len() {
        if let Pattern::Generic = row.parameters[position].pattern {
            generic = arguments[position];
            break;
        }
        position += 1;
    }
    let scalar = match (generic, row.family.1) {
        (Type::Vector(scalar, size), Shapes::Sizes(from, to)) if from <= size && size <= to => {
            scalar
        }
        (Type::Long(scalar, _), _) if takes_long(row, generic) => scalar,
        (Type::Matrix(scalar, ..), Shapes::Matrices) => scalar,
        (Type::Matrix(scalar, columns, rows), Shapes::Squares) if columns == rows => scalar,
        _ => return,
    };
    if row.family.0.has(scalar) && scalars.has(scalar) {
        instantiate(row, types, arguments, generic, found);
    }
}

/// Whether `ty` is a long vector, and the row takes vectors of any length.
fn takes_long(row: &BuiltInFunction, ty: Type) -> bool {
    match (ty, row.family.1, row.lowering) {
        (
            _,
            _,
            Lowering::PerComponent(_)
            | Lowering::ScopedPerComponent(..)
            | Lowering::IntegerDot { .. },
        ) => false,
        (Type::Long(_, id), Shapes::Sizes(..=2, 4), _) => {
            !id.is_cooperative || ON_COOPERATIVE_VECTORS.contains(&row.name)
        }
        _ => false,
    }
}

pub(super) fn is_derived(row: &BuiltInFunction) -> bool {
    matches!(
        row.lowering,
        Lowering::Texture(_)
            | Lowering::Query(_)
            | Lowering::SubpassLoad
            | Lowering::FragmentFetch(_)
    )
}

fn takes(row: &BuiltInFunction, image: Image) -> bool {
    let is_sparse = matches!(row.lowering, Lowering::ImageRead { sparse: true });
    image.class == ImageClass::Storage
        && (!is_sparse || image.can_be_sparse())
        && (!row.takes_level() || image.has_levels())
}

fn instantiate(
    row: &BuiltInFunction,
    types: &mut Types,
    arguments: &[Type],
    generic: Type,
    found: &mut Vec<Signature>,
) {
    let mut parameters = Vec::with_capacity(row.parameters.len());
    let mut spreads = false;
    let mut gate = Gate::ALWAYS;
    for parameter in row.parameters {
        match (parameter.pattern, arguments) {
            (Pattern::ImageAt, &[ty @ Type::Image(image), ..])
                if generic.scalar().map(|it| if it == Scalar::F16 { F32 } else { it })
                    == Some(image.scalar)
                    && takes(row, image) =>
            {
                parameters.extend([
                    (ty, Passing::In),
                    (Type::Vector(I32, image.texel_axes()), Passing::In),
                ]);
                parameters.extend(image.multisampled.then_some((Type::INT, Passing::In)));
            }
            (Pattern::ImageAt, _) => return,
            (Pattern::Offset, _)
                if matches!(
                    arguments.get(parameters.len()),
                    Some(Type::Vector(Scalar::I64 | Scalar::U64, 1))
                ) =>
            {
                parameters.push((Type::UINT64, Passing::In));
                gate = Gate::extension(&[EXT_shader_64bit_indexing]);
            }
            (Pattern::Any(kind), _) => match arguments.get(parameters.len()) {
                Some(&ty) if kind.has(ty) => parameters.push((ty, parameter.passing)),
                None if parameters.len() + row.optional as usize == row.parameters.len() => {
                    parameters.push((Type::Void, parameter.passing))
                }
                _ => return,
            },
            (Pattern::PerDimension(count), &[Type::Tensor(id), ..]) => {
                let count = usize::from(count) * types.tensor(id)[0].default() as usize;
                parameters.extend(std::iter::repeat_n((Type::UINT, Passing::In), count));
            }
            (Pattern::Rest, _) => parameters
                .extend(arguments.iter().skip(parameters.len()).map(|&ty| (ty, Passing::In))),
            (pattern, _) => {
                spreads |= matches!(pattern, Pattern::Spread);
                parameters.push((type_for(pattern, types, arguments, generic), parameter.passing));
            }
        }
    }
    let result = type_for(row.result, types, arguments, generic);
    let signature = Signature { parameters, result, gate, generic };
    if spreads && !generic.is_scalar() {
        let mut narrow = signature.clone();
        for (parameter, written) in narrow.parameters.iter_mut().zip(row.parameters) {
            if let Pattern::Spread = written.pattern {
                parameter.0 = types.part(generic, 0);
            }
        }
        found.push(narrow);
    }
    if row.optional > 0 {
        let mut short = signature.clone();
        short.parameters.truncate(signature.parameters.len() - row.optional as usize);
        found.push(short);
    }
    found.push(signature);
}

fn type_for(pattern: Pattern, types: &mut Types, arguments: &[Type], generic: Type) -> Type {
    let (scalar, columns, rows) = match generic {
        Type::Matrix(scalar, columns, rows) => (scalar, columns, rows),
        Type::Vector(scalar, size) => (scalar, 1, size),
        Type::Long(scalar, _) => (scalar, 1, 1),
        _ => return generic,
    };
    match pattern {
        Pattern::Generic
        | Pattern::Spread
        | Pattern::ImageAt
        | Pattern::Rest
        | Pattern::Any(_)
        | Pattern::PerDimension(_) => generic,
        Pattern::Long(scalar, length) => {
            types.long_of(scalar, Length::Fixed(length), false).unwrap_or(Type::Void)
        }
        Pattern::Component => Type::Vector(scalar, 1),
        Pattern::Like(other) => generic.with_scalar(other),
        Pattern::Signed => generic.with_scalar(Scalar::integer(scalar.width(), true)),
        Pattern::SignedComponent => Type::Vector(Scalar::integer(scalar.width(), true), 1),
        Pattern::Unsigned => generic.with_scalar(Scalar::integer(scalar.width(), false)),
        Pattern::Accumulator { signed } => {
            Type::Vector(Scalar::integer(scalar.width().max(32), signed), 1)
        }
        Pattern::Column => Type::Vector(scalar, rows),
        Pattern::Row => Type::Vector(scalar, columns),
        Pattern::Transposed => Type::Matrix(scalar, rows, columns),
        Pattern::Pair => Type::Vector(scalar, 2),
        Pattern::Texel => Type::Vector(scalar, 4),
        Pattern::Argument(position) => {
            arguments.get(position as usize).copied().unwrap_or(Type::Void)
        }
        Pattern::Array(element, length) => types.array_of(*element, Length::Fixed(length)),
        Pattern::Offset => Type::UINT,
        Pattern::Level => Type::INT,
        Pattern::Exact(ty) => ty,
    }
}

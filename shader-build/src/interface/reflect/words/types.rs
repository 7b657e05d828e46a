//! SPIR-V's types as those of the reflection, with the offsets and strides that the module gives.
//!
//! A struct is read once here, whatever it is used for. Which rules it follows, and so its size,
//! is a matter of the block around it: see [`super::structs`].

use rustc_hash::FxHashMap;
use spirv::{Decoration, Op, StorageClass};

use super::names::Language;
use super::{Context, NOWHERE, Result, at_most};
use crate::interface::reflect::{Length, Member, Scalar, Type};
use crate::language::layout_qualifiers::MAX_LOCATION;
use crate::source::Order;
use crate::spv::read::{ForeignModule, Subject};

/// As for a block in GLSL.
pub(super) const BLOCK_BYTES: u32 = i32::MAX as u32;
/// The stride that marks an array in a [`Declared`] as a long vector, which is aligned otherwise.
pub(super) const LONG_VECTOR: u32 = u32::MAX;

/// A struct as the module has it. Its members have no sizes, and their [`Type::Struct`] and
/// [`Type::Reference`] are indices into [`Types::structs`] and [`Types::targets`].
pub(super) struct Declared {
    pub name: Option<String>,
    pub is_block: bool,
    pub members: Vec<Member>,
}

/// What a type of device address points to.
#[derive(Clone, Copy)]
pub(super) struct Target {
    /// An index into [`Types::structs`].
    pub declared: usize,
    /// The step of pointer arithmetic.
    pub stride: Option<u32>,
}

/// What a [`Declared`] is read from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    /// A struct in memory.
    LaidOut(u32),
    /// A struct among the inputs or outputs.
    Varying(u32),
    /// Any other type that an address points to. It becomes a struct's one member, `value`.
    Value(u32),
}

pub(super) struct Types<'a> {
    context: &'a Context<'a>,
    pub structs: Vec<Declared>,
    pub targets: Vec<Target>,
    /// Of each struct that has an index. Those after the last of `structs` are yet to be read,
    /// which keeps a cycle or a long chain of addresses off the stack.
    sources: Vec<Source>,
    indices: FxHashMap<Source, usize>,
}

/// A scalar that memory can hold: one of whole bytes.
pub(super) fn scalar(module: &ForeignModule<'_>, id: u32) -> Option<Scalar> {
    any_scalar(module, id).filter(|scalar| scalar.width() >= 8)
}

/// A float in an encoding that is not known here is given as its bits.
pub(super) fn any_scalar(module: &ForeignModule<'_>, id: u32) -> Option<Scalar> {
    Some(match module.declaration(id) {
        (Op::TypeBool, _) => Scalar::Bool,
        (Op::TypeInt, &[width @ (8 | 16 | 32 | 64), sign]) => Scalar::integer(width, sign != 0),
        (Op::TypeFloat, [16]) => Scalar::F16,
        (Op::TypeFloat, [32]) => Scalar::F32,
        (Op::TypeFloat, [64]) => Scalar::F64,
        (Op::TypeFloat, &[width, number]) => {
            let has_encoding = |it: &Scalar| it.encoding().is_some_and(|it| it.number == number);
            let known = Scalar::ALL.into_iter().find(|it| it.width() == width && has_encoding(it));
            known.or(matches!(width, 8 | 16).then(|| Scalar::integer(width, false)))?
        }
        _ => return None,
    })
}

fn address_pointee(module: &ForeignModule<'_>, pointer: u32) -> Option<u32> {
    const PHYSICAL: u32 = StorageClass::PhysicalStorageBuffer as u32;
    match module.declaration(pointer) {
        (Op::TypePointer, &[PHYSICAL, pointee]) => Some(pointee),
        _ => None,
    }
}

/// The types of address whose structs the application needs even if no block has such an address,
/// since the shader can get one as an integer.
pub(super) fn address_targets(module: &ForeignModule<'_>) -> Vec<u32> {
    let mut pointers = Vec::new();
    for instruction in module.globals() {
        let pointee = address_pointee(module, instruction.result);
        if pointee.is_some_and(|pointee| module.has(pointee, Decoration::Block)) {
            pointers.push(instruction.result);
        }
    }
    for instruction in module.code() {
        if matches!(instruction.op, Some(Op::ConvertUToPtr | Op::Bitcast))
            && let Some(pointee) = address_pointee(module, instruction.ty)
            && module.has(Subject::member(pointee, 0), Decoration::Offset)
        {
            pointers.push(instruction.ty);
        }
    }
    pointers.order();
    pointers.dedup();
    pointers
}

impl<'a> Types<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self {
            context,
            structs: Vec::new(),
            targets: Vec::new(),
            sources: Vec::new(),
            indices: FxHashMap::default(),
        }
    }

    /// The index of a block. One that only wraps a struct is that struct.
    pub fn block(&mut self, mut id: u32) -> Result<usize> {
        let Context { module, names, .. } = self.context;
        if module.declaration(id).0 != Op::TypeStruct {
            return Err(format!("the type %{id} is no block"));
        }
        let starts_at_zero =
            |id| module.literal(Subject::member(id, 0), Decoration::Offset) == Some(0);
        if let (_, &[only]) = module.declaration(id)
            && names.is_implied_block(id)
            && starts_at_zero(id)
            && starts_at_zero(only)
            && self.is_plain_struct(only)
        {
            id = only;
        }
        let index = self.index(Source::LaidOut(id));
        self.read_pending().map(|()| index)
    }

    /// The type of an input or output, or of a device address.
    pub fn outside_blocks(&mut self, id: u32) -> Result<Type> {
        let ty = self.convert(id, None)?;
        self.read_pending().map(|()| ty)
    }

    fn index(&mut self, source: Source) -> usize {
        *self.indices.entry(source).or_insert_with(|| {
            self.sources.push(source);
            self.sources.len() - 1
        })
    }

    fn read_pending(&mut self) -> Result<()> {
        while let Some(&source) = self.sources.get(self.structs.len()) {
            let declared = match source {
                Source::LaidOut(id) => self.structure(id, true)?,
                Source::Varying(id) => self.structure(id, false)?,
                Source::Value(id) => {
                    let ty = self.convert(id, Some(id.into()))?;
                    let name = Some(format!("{}Value", self.word_for(&ty)));
                    Declared { name, is_block: false, members: vec![member("value".into(), ty, 0)] }
                }
            };
            self.structs.push(declared);
        }
        Ok(())
    }

    /// A name for the type in the name of a struct around it.
    fn word_for(&self, ty: &Type) -> String {
        match *ty.innermost() {
            Type::Scalar(scalar) => scalar.spelling().0.to_owned(),
            Type::Vector(scalar, count) => format!("{}vec{count}", scalar.spelling().1),
            Type::Matrix { scalar, .. } => format!("{}matrix", scalar.spelling().1),
            Type::Struct(index) => {
                let (Source::LaidOut(id) | Source::Varying(id) | Source::Value(id)) =
                    self.sources[index];
                self.context.names.structure(id).unwrap_or_else(|| "Struct".to_owned())
            }
            Type::Reference(_) | Type::Array { .. } => "Address".to_owned(),
        }
    }

    fn structure(&mut self, id: u32, is_laid_out: bool) -> Result<Declared> {
        let Context { module, names, .. } = self.context;
        let mut members = Vec::new();
        for (index, &ty) in module.declaration(id).1.iter().enumerate() {
            let subject = Subject::member(id, index);
            let literal = |decoration| module.literal(subject, decoration);
            let offset = match literal(Decoration::Offset) {
                _ if !is_laid_out => 0,
                Some(offset) => offset,
                None => return Err(format!("member {index} of the struct %{id} has no offset")),
            };
            // Linking wants members of one name at one offset, so the index would not do as a name.
            let name = names.plain(subject).unwrap_or_else(|| match is_laid_out {
                true => format!("offset_{offset}"),
                false => format!("member_{index}"),
            });
            self.context.spend(size_of::<Member>() + name.len())?;
            let ty = if is_laid_out { ty } else { of_one_view(module, subject, ty) };
            let mut member =
                member(name, self.convert(ty, is_laid_out.then_some(subject))?, offset);
            if !is_laid_out {
                let location = |at| at_most("location", at, MAX_LOCATION);
                member.location = literal(Decoration::Location).map(location).transpose()?;
                member.component =
                    at_most("component", literal(Decoration::Component).unwrap_or(0), 3)?;
                member.patch = module.has(subject, Decoration::Patch);
                member.per_primitive = module.has(subject, Decoration::PerPrimitiveEXT);
            }
            members.push(member);
        }
        let name = match &mut members[..] {
            [array] if names.is_structured_buffer(id) => {
                "elements".clone_into(&mut array.name);
                Some(format!("{}Buffer", self.word_for(&array.ty)))
            }
            _ => names.structure(id),
        };
        let is_block = module.has(id, Decoration::Block) || module.has(id, Decoration::BufferBlock);
        Ok(Declared { name, is_block, members })
    }

    /// Whether it is a struct that the author wrote.
    fn is_plain_struct(&self, id: u32) -> bool {
        self.context.module.declaration(id).0 == Op::TypeStruct && self.wrapped(id).is_none()
    }

    /// The one member of a struct that Slang put around a matrix or an array.
    fn wrapped(&self, id: u32) -> Option<u32> {
        let Context { module, names, .. } = self.context;
        let (Op::TypeStruct, &[only]) = module.declaration(id) else { return None };
        let is_wrapper =
            names.is_slang_wrapper(id, "_MatrixStorage_") || names.is_slang_wrapper(id, "_Array_");
        let offset = module.literal(Subject::member(id, 0), Decoration::Offset);
        (is_wrapper && offset == Some(0)).then_some(only)
    }

    /// In memory, `place` is the member whose decorations lay out a matrix.
    fn convert(&mut self, id: u32, place: Option<Subject>) -> Result<Type> {
        let Context { module, names, constants, .. } = self.context;
        self.context.spend(size_of::<Type>())?;
        let unknown = || format!("the type %{id} is none that a buffer, input or output can have");
        let stride = |subject: Option<Subject>, decoration| match subject {
            Some(subject) => module
                .literal(subject, decoration)
                .ok_or_else(|| format!("the type %{id} has no {decoration:?}"))
                .and_then(|stride| at_most("stride", stride, BLOCK_BYTES)),
            None => Ok(0),
        };
        Ok(match module.declaration(id) {
            (Op::TypeVector, &[component, count @ 2..=4]) => {
                Type::Vector(scalar(module, component).ok_or_else(unknown)?, count as u8)
            }
            // As in GLSL, a long vector is reflected as an array.
            (op @ (Op::TypeVector | Op::TypeVectorIdEXT), &[component, count @ (1..)]) => {
                let scalar = scalar(module, component).ok_or_else(unknown)?;
                let length = match op {
                    Op::TypeVector => Length::Fixed(count),
                    _ => constants.length(count)?,
                };
                // Among inputs and outputs, an array would take more locations.
                let stride = place.ok_or_else(unknown).map(|_| LONG_VECTOR)?;
                Type::Array { element: Box::new(Type::Scalar(scalar)), length, stride }
            }
            (Op::TypeMatrix, &[column, columns @ 2..=4]) => {
                let Type::Vector(scalar, rows) = self.convert(column, None)? else {
                    return Err(unknown());
                };
                let columns = columns as u8;
                let stride = stride(place, Decoration::MatrixStride)?;
                let row_major = place.is_some_and(|it| module.has(it, Decoration::RowMajor));
                // HLSL's rows are SPIR-V's columns, so its default order is `RowMajor` here. Its
                // matrices are given as they lie in memory, which is what its users write.
                if row_major && names.language != Language::Other {
                    Type::Matrix { scalar, columns: rows, rows: columns, stride, row_major: false }
                } else {
                    Type::Matrix { scalar, columns, rows, stride, row_major }
                }
            }
            (Op::TypeArray | Op::TypeRuntimeArray, &[element, ref length @ ..]) => Type::Array {
                element: Box::new(self.convert(element, place)?),
                length: length.first().map_or(Ok(Length::Runtime), |&it| constants.length(it))?,
                stride: stride(place.map(|_| id.into()), Decoration::ArrayStride)?,
            },
            (Op::TypeStruct, _) => match self.wrapped(id) {
                Some(only) => {
                    let ty = self.convert(only, place.map(|_| Subject::member(id, 0)))?;
                    if names.is_slang_wrapper(id, "_MatrixStorage_") { as_matrix(ty) } else { ty }
                }
                None if place.is_none() => Type::Struct(self.index(Source::Varying(id))),
                None => Type::Struct(self.index(Source::LaidOut(id))),
            },
            (Op::TypePointer, _) => {
                let pointee = address_pointee(module, id).ok_or_else(unknown)?;
                let is_struct = self.is_plain_struct(pointee);
                let source = if is_struct { Source::LaidOut } else { Source::Value };
                let declared = self.index(source(pointee));
                let stride = module.literal(id, Decoration::ArrayStride);
                self.targets.push(Target { declared, stride });
                Type::Reference(self.targets.len() - 1)
            }
            (Op::TypeUntypedPointerKHR, _) => Type::Scalar(Scalar::U64),
            _ => Type::Scalar(scalar(module, id).ok_or_else(unknown)?),
        })
    }
}

fn member(name: String, ty: Type, offset: u32) -> Member {
    Member {
        name,
        ty,
        offset,
        size: 0,
        location: None,
        component: 0,
        patch: false,
        per_primitive: false,
        origin: NOWHERE,
    }
}

/// Slang stores a matrix as an array of vectors.
fn as_matrix(ty: Type) -> Type {
    if let Type::Array { ref element, length: Length::Fixed(columns @ 2..=4), stride } = ty
        && let Type::Vector(scalar, rows) = **element
        && scalar.is_float()
    {
        return Type::Matrix { scalar, columns: columns as u8, rows, stride, row_major: false };
    }
    ty
}

/// The type of an output without its array over views, which all share their locations.
pub(super) fn of_one_view(module: &ForeignModule<'_>, output: Subject, ty: u32) -> u32 {
    match module.declaration(ty) {
        (Op::TypeArray, operands) if module.has(output, Decoration::PerViewNV) => operands[0],
        _ => ty,
    }
}

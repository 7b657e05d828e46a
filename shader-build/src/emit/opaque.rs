//! Samplers, images, acceleration structures and ray queries.
//!
//! Every use of one is traced to its variable while the module is written: a function is written once for each set of
//! opaque variables that it is called with. So a parameter takes on its argument's format and qualifiers, and a struct
//! of opaque members needs no type.

use spirv::{Capability, Op, Word};

use super::Emitter;
use super::instructions::ids;
use crate::ir::*;

/// An opaque variable or an element of it; for a struct, its first leaf.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Resource {
    pub variable: VariableId,
    pub subscript: Subscript,
    pub is_nonuniform: bool,
}

/// All the indices so far, flattened into one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Subscript {
    None,
    Fixed(u32),
    /// A `uint`.
    Dynamic(Word),
}

/// An opaque operand, not loaded yet: it must be loaded in the block that uses it.
#[derive(Clone, Copy)]
pub(super) enum Opaque {
    Resource(Resource),
    /// A texture and a sampler.
    Combined(Resource, Resource),
    /// An acceleration structure made from an address.
    Value(Word),
}

/// A loaded opaque value.
pub(super) struct Handle {
    pub id: Word,
    /// The `OpTypeImage` that it is or holds.
    pub image_type: Word,
    pub is_combined: bool,
    pub is_nonuniform: bool,
}

impl Opaque {
    pub fn resource(self) -> Option<Resource> {
        match self {
            Self::Resource(resource) | Self::Combined(resource, _) => Some(resource),
            Self::Value(_) => None,
        }
    }
}

impl Emitter<'_> {
    pub(super) fn opaque(&mut self, expr: ExprId) -> Opaque {
        let nonuniform = |resource| Resource { is_nonuniform: true, ..resource };
        match self.ir[expr].kind {
            ExprKind::Combine(texture, sampler) => {
                Opaque::Combined(self.resource(texture), self.resource(sampler))
            }
            ExprKind::Convert(address) => {
                let address = self.value(address);
                Opaque::Value(self.op(
                    Op::ConvertUToAccelerationStructureKHR,
                    Type::AccelerationStructure,
                    &[address],
                ))
            }
            ExprKind::NonUniform(inner) => match self.opaque(inner) {
                Opaque::Resource(resource) => Opaque::Resource(nonuniform(resource)),
                Opaque::Combined(texture, sampler) => {
                    Opaque::Combined(nonuniform(texture), nonuniform(sampler))
                }
                value => value,
            },
            _ => Opaque::Resource(self.resource(expr)),
        }
    }

    pub(super) fn resource(&mut self, expr: ExprId) -> Resource {
        let ir = self.ir;
        let mut resource = match ir[expr].kind {
            ExprKind::Member(base, index) => {
                let mut resource = self.resource(base);
                resource.variable.0 += (0..index)
                    .map(|before| ir.types.opaque_leaves(ir.types.part(ir[base].ty, before)))
                    .sum::<u32>();
                resource
            }
            ExprKind::Index(base, index) => {
                let resource = self.resource(base);
                Resource {
                    subscript: self.subscript(
                        resource.subscript,
                        ir.types.part_count(ir[base].ty),
                        index,
                    ),
                    ..resource
                }
            }
            ExprKind::NonUniform(base) => self.resource(base),
            _ => {
                let root = ir.root(expr).unwrap_or(VariableId(0));
                let own = Resource {
                    variable: ir[root].first_leaf.unwrap_or(root),
                    subscript: Subscript::None,
                    is_nonuniform: false,
                };
                self.frame
                    .resources
                    .iter()
                    .find(|bound| bound.0 == root)
                    .map_or(own, |bound| bound.1)
            }
        };
        resource.is_nonuniform |= ir[expr].keywords.has(Keyword::NonUniform);
        resource
    }

    fn subscript(&mut self, outer: Subscript, length: u32, index: ExprId) -> Subscript {
        let outer = match (outer, self.ir.literal(index)) {
            (Subscript::None, Some(index)) => return Subscript::Fixed(index as u32),
            (Subscript::Fixed(outer), Some(index)) => {
                return Subscript::Fixed(outer * length + index as u32);
            }
            (Subscript::None, None) => None,
            (Subscript::Fixed(outer), _) => Some(self.uint(outer)),
            (Subscript::Dynamic(outer), _) => Some(outer),
        };
        let value = self.value(index);
        let mut id = self.convert(value, self.ir[index].ty, Type::UINT);
        if let Some(outer) = outer {
            let length = self.uint(length);
            let start = self.op(Op::IMul, Type::UINT, &[outer, length]);
            id = self.op(Op::IAdd, Type::UINT, &[start, id]);
        }
        Subscript::Dynamic(id)
    }

    /// Whether a function had better take a constant index into `resource` as an argument than be
    /// written once for each. A variable index must not cost a capability, and wgpu would take an
    /// argument to be non-uniform.
    pub(super) fn can_pass_index(&self, resource: Resource, ty: Type) -> bool {
        let first = resource.variable.0;
        let is_free = |leaf: u32| {
            let element = self.ir.types.innermost(self.ir[VariableId(leaf)].ty);
            indexing_capabilities(element)[usize::from(resource.is_nonuniform)].is_none()
        };
        !self.for_wgpu && (first..first + self.ir.types.opaque_leaves(ty)).all(is_free)
    }

    /// The pointer to a resource, and the type that it points to.
    pub(super) fn resource_pointer(&mut self, resource: Resource) -> (Word, Word) {
        let (ir, whole) = (self.ir, self.variable(resource.variable));
        let variable = &ir[resource.variable];
        let element = ir.types.innermost(variable.ty);
        let pointee = self.variable_type(variable, element);
        let index = match resource.subscript {
            Subscript::None => return (whole, pointee),
            Subscript::Fixed(index) => self.int(index),
            Subscript::Dynamic(index) => {
                let is_nonuniform = resource.is_nonuniform;
                if let Some(capability) = indexing_capabilities(element)[usize::from(is_nonuniform)]
                    && !self.for_wgpu
                {
                    self.need(capability);
                }
                if is_nonuniform { self.nonuniform_copy(index, Type::UINT) } else { index }
            }
        };
        let ty = self.pointer_type(self.storage_class(variable), pointee);
        let pointer = self.compute(Op::AccessChain, ty, ids(&[whole, index]));
        if resource.is_nonuniform {
            self.mark_nonuniform(pointer);
        }
        (pointer, pointee)
    }

    pub(super) fn load_opaque(&mut self, opaque: Opaque) -> Handle {
        let handle = match opaque {
            Opaque::Value(id) => {
                return Handle { id, image_type: 0, is_combined: false, is_nonuniform: false };
            }
            Opaque::Resource(resource) => {
                let ((pointer, ty), variable) =
                    (self.resource_pointer(resource), &self.ir[resource.variable]);
                let (image_type, is_combined) = match self.ir.types.innermost(variable.ty) {
                    Type::Image(image) => (
                        self.image_type(image, variable.qualifiers.format),
                        self.is_combined(image),
                    ),
                    _ => (0, false),
                };
                Handle {
                    id: self.compute(Op::Load, ty, ids(&[pointer])),
                    image_type,
                    is_combined,
                    is_nonuniform: resource.is_nonuniform,
                }
            }
            Opaque::Combined(texture, sampler) => {
                let (texture, sampler) = (
                    self.load_opaque(Opaque::Resource(texture)),
                    self.load_opaque(Opaque::Resource(sampler)),
                );
                let ty = self.compound(Op::TypeSampledImage, &[texture.image_type]);
                let id = self.compute(Op::SampledImage, ty, ids(&[texture.id, sampler.id]));
                Handle {
                    id,
                    is_combined: true,
                    is_nonuniform: texture.is_nonuniform || sampler.is_nonuniform,
                    ..texture
                }
            }
        };
        if handle.is_nonuniform {
            self.mark_nonuniform(handle.id);
        }
        handle
    }

    /// The image without a sampler.
    pub(super) fn load_image(&mut self, opaque: Opaque) -> Word {
        let handle = self.load_opaque(opaque.resource().map_or(opaque, Opaque::Resource));
        if !handle.is_combined {
            return handle.id;
        }
        let image = self.compute(Op::Image, handle.image_type, ids(&[handle.id]));
        if handle.is_nonuniform {
            self.mark_nonuniform(image);
        }
        image
    }
}

/// What a variable index into an array of this type needs, and what a non-uniform one does.
fn indexing_capabilities(element: Type) -> [Option<Capability>; 2] {
    use Capability::*;
    let image = match element {
        Type::Image(image) => image,
        Type::Sampler { .. } => return [None, Some(SampledImageArrayNonUniformIndexing)],
        _ => return [None, None],
    };
    match (image.class, image.dim) {
        (ImageClass::Subpass, _) => [
            Some(InputAttachmentArrayDynamicIndexing),
            Some(InputAttachmentArrayNonUniformIndexing),
        ],
        (ImageClass::Storage, Dim::Buffer) => [
            Some(StorageTexelBufferArrayDynamicIndexing),
            Some(StorageTexelBufferArrayNonUniformIndexing),
        ],
        (ImageClass::Storage, _) => [None, Some(StorageImageArrayNonUniformIndexing)],
        (_, Dim::Buffer) => [
            Some(UniformTexelBufferArrayDynamicIndexing),
            Some(UniformTexelBufferArrayNonUniformIndexing),
        ],
        _ => [None, Some(SampledImageArrayNonUniformIndexing)],
    }
}

//! Samplers, images, acceleration structures and ray queries.
//!
//! Every use of one is traced to its variable while the module is written, since a function is
//! written once for each set of opaque variables that it is called with. So a parameter takes on
//! its argument's format and qualifiers, and a struct of opaque members needs no type.

use spirv::{Capability, Decoration, Op};

use super::FunctionWriter;
use crate::ir::{Dim, ExprId, ExprKind, ImageClass, Keyword, Type, VariableId};
use crate::language::needs;
use crate::lower::values::convert;
use crate::spv::Id;

/// An opaque variable or an element of it. For a struct, it is the variable of its first member.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::lower) struct Resource {
    pub variable: VariableId,
    pub subscript: Subscript,
    pub is_nonuniform: bool,
}

/// All the indices so far, flattened into one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::lower) enum Subscript {
    None,
    Fixed(u32),
    /// A `uint`.
    Dynamic(Id),
}

/// An opaque operand that is not loaded yet: it must be loaded in the block that uses it.
#[derive(Clone, Copy)]
pub(in crate::lower) enum Opaque {
    Resource(Resource),
    /// A texture and a sampler.
    Combined(Resource, Resource),
    /// An acceleration structure made from an address.
    Value(Id),
}

impl Opaque {
    /// The variable that holds the image.
    pub fn image(self) -> Resource {
        match self {
            Self::Resource(resource) | Self::Combined(resource, _) => resource,
            Self::Value(_) => unreachable!("an acceleration structure is no image"),
        }
    }
}

impl FunctionWriter<'_, '_> {
    pub fn opaque(&mut self, expr: ExprId) -> Opaque {
        let nonuniform = |resource| Resource { is_nonuniform: true, ..resource };
        self.module.usage.reach(expr);
        match self.ir[expr].kind {
            ExprKind::Combine(texture, sampler) => {
                Opaque::Combined(self.resource(texture), self.resource(sampler))
            }
            ExprKind::Convert(address) => {
                let address = self.value(address);
                let ty = self.ir[expr].ty;
                let Type::Opaque(opaque) = ty else { unreachable!("no image has an address") };
                let op = opaque.conversion().expect("the checker has found one");
                Opaque::Value(self.op(op, ty, &[address]))
            }
            ExprKind::NonUniform(inner) => match self.opaque(inner) {
                Opaque::Resource(resource) => Opaque::Resource(nonuniform(resource)),
                Opaque::Combined(texture, sampler) => {
                    Opaque::Combined(nonuniform(texture), nonuniform(sampler))
                }
                value @ Opaque::Value(_) => value,
            },
            _ => Opaque::Resource(self.resource(expr)),
        }
    }

    pub fn resource(&mut self, expr: ExprId) -> Resource {
        let ir = self.ir;
        self.module.usage.reach(expr);
        let mut resource = match ir[expr].kind {
            ExprKind::Variable(variable) => {
                let own = Resource {
                    variable: ir[variable].first_leaf.unwrap_or(variable),
                    subscript: Subscript::None,
                    is_nonuniform: false,
                };
                let bound = self.resources.iter().find(|(parameter, _)| *parameter == variable);
                bound.map_or(own, |&(_, resource)| resource)
            }
            ExprKind::Member(base, index) => {
                let mut resource = self.resource(base);
                for before in 0..index {
                    resource.variable.0 +=
                        ir.types.opaque_leaves(ir.types.part(ir[base].ty, before));
                }
                resource
            }
            ExprKind::Index(base, index) => {
                let resource = self.resource(base);
                let length = ir.types.part_count(ir[base].ty);
                Resource {
                    subscript: self.subscript(resource.subscript, length, index),
                    ..resource
                }
            }
            ExprKind::NonUniform(base) => self.resource(base),
            _ => unreachable!("an opaque operand is a variable or a part of one"),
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
            (Subscript::Fixed(outer), None) => Some(self.module.uint(outer)),
            (Subscript::Dynamic(outer), _) => Some(outer),
        };
        let value = self.value(index);
        let mut id = convert(self, value, self.ir[index].ty, Type::UINT);
        if let Some(outer) = outer {
            let length = self.module.uint(length);
            let start = self.op(Op::IMul, Type::UINT, &[outer, length]);
            id = self.op(Op::IAdd, Type::UINT, &[start, id]);
        }
        Subscript::Dynamic(id)
    }

    /// The resource for a parameter of type `ty`. A constant index becomes a value too, so that one
    /// copy of the function serves every element, unless a variable index would cost a capability.
    pub(super) fn resource_argument(&mut self, argument: ExprId, ty: Type) -> Resource {
        let ir = self.ir;
        let resource = self.resource(argument);
        let is_free = |leaf: u32| {
            let element = ir.types.innermost(ir[VariableId(resource.variable.0 + leaf)].ty);
            indexing_capability(element, resource.is_nonuniform).is_none()
        };
        if let Subscript::Fixed(index) = resource.subscript
            && self.module.features.index_arguments
            && (0..ir.types.opaque_leaves(ty)).all(is_free)
        {
            return Resource { subscript: Subscript::Dynamic(self.module.uint(index)), ..resource };
        }
        resource
    }

    /// The pointer to a resource, and the type that it points to.
    pub fn resource_pointer(&mut self, resource: Resource) -> (Id, Id) {
        let whole = self.variable(resource.variable);
        let variable = &self.ir[resource.variable];
        let element = self.ir.types.innermost(variable.ty);
        let pointee = self.module.variable_type(resource.variable, element);
        let index = match resource.subscript {
            Subscript::None => return (whole, pointee),
            Subscript::Fixed(index) => self.module.int(index),
            Subscript::Dynamic(index) if !resource.is_nonuniform => index,
            Subscript::Dynamic(index) => self.nonuniform_copy(index, Type::UINT),
        };
        if variable.qualifiers.is_in_heap {
            return (self.descriptor(resource.variable, index), pointee);
        }
        let ty = self.module.pointer_type(self.module.storage_class(resource.variable), pointee);
        let pointer = self.compute(Op::AccessChain, ty, &[whole, index], &[]);
        let is_nonuniform = resource.is_nonuniform && self.module.features.nonuniform;
        if let Subscript::Dynamic(_) = resource.subscript
            && let Some(capability) = indexing_capability(element, is_nonuniform)
        {
            let is_tensor = matches!(element, Type::StorageTensor(..));
            self.module.need(if is_tensor {
                needs::tensors(capability)
            } else {
                needs::descriptor_indexing(capability)
            });
        }
        if is_nonuniform {
            self.mark_nonuniform(pointer);
        }
        (pointer, pointee)
    }

    /// The untyped pointer to one descriptor of a heap.
    pub(super) fn descriptor(&mut self, view: VariableId, index: Id) -> Id {
        let operands = [self.module.heap_array(view), self.variable(view), index];
        let ty = self.module.untyped_pointer(spirv::StorageClass::UniformConstant);
        self.compute(Op::UntypedAccessChainKHR, ty, &operands, &[])
    }

    /// `marks` decorate the pointer that it is loaded from.
    fn load_resource(&mut self, resource: Resource, marks: &[Option<Decoration>]) -> Id {
        let (pointer, ty) = self.resource_pointer(resource);
        marks.iter().flatten().for_each(|&mark| self.module.decorate_once(pointer, mark));
        let id = self.compute(Op::Load, ty, &[pointer], &[]);
        if resource.is_nonuniform {
            self.mark_nonuniform(id);
        }
        id
    }

    /// The `OpTypeImage` that a resource is or holds, and whether a sampler comes with it.
    fn image_type(&mut self, resource: Resource) -> (Id, bool) {
        let variable = &self.ir[resource.variable];
        let Type::Image(image) = self.ir.types.innermost(variable.ty) else {
            unreachable!("only an image has an image type");
        };
        (self.module.image_type(image, variable.qualifiers.format), self.module.is_combined(image))
    }

    pub fn load_opaque(&mut self, opaque: Opaque) -> Id {
        self.load_marked(opaque, [None; 2])
    }

    /// `marks` are the decorations for the pointer to the texture and for that to the sampler.
    pub fn load_marked(&mut self, opaque: Opaque, marks: [Option<Decoration>; 2]) -> Id {
        let (texture, sampler) = match opaque {
            Opaque::Value(id) => return id,
            Opaque::Resource(resource) => return self.load_resource(resource, &marks),
            Opaque::Combined(texture, sampler) => (texture, sampler),
        };
        let halves =
            [self.load_resource(texture, &marks[..1]), self.load_resource(sampler, &marks[1..])];
        let (image_type, _) = self.image_type(texture);
        let ty = self.module.compound(Op::TypeSampledImage, &[image_type]);
        let id = self.compute(Op::SampledImage, ty, &halves, &[]);
        if texture.is_nonuniform || sampler.is_nonuniform {
            self.mark_nonuniform(id);
        }
        id
    }

    /// The image without a sampler.
    pub fn load_image(&mut self, opaque: Opaque) -> Id {
        let resource = opaque.image();
        let loaded = self.load_resource(resource, &[]);
        let (image_type, true) = self.image_type(resource) else { return loaded };
        let image = self.compute(Op::Image, image_type, &[loaded], &[]);
        if resource.is_nonuniform {
            self.mark_nonuniform(image);
        }
        image
    }
}

/// What a variable index into an array of this type needs.
fn indexing_capability(element: Type, is_nonuniform: bool) -> Option<Capability> {
    use Capability as C;
    let (uniform, nonuniform) = match element {
        Type::Image(image) => match (image.class, image.dim) {
            (ImageClass::Tile, _) => return None,
            (ImageClass::Subpass, _) => (
                Some(C::InputAttachmentArrayDynamicIndexing),
                C::InputAttachmentArrayNonUniformIndexing,
            ),
            (ImageClass::Storage, Dim::Buffer) => (
                Some(C::StorageTexelBufferArrayDynamicIndexing),
                C::StorageTexelBufferArrayNonUniformIndexing,
            ),
            (ImageClass::Storage, _) => (None, C::StorageImageArrayNonUniformIndexing),
            (ImageClass::Combined | ImageClass::Texture, Dim::Buffer) => (
                Some(C::UniformTexelBufferArrayDynamicIndexing),
                C::UniformTexelBufferArrayNonUniformIndexing,
            ),
            (ImageClass::Combined | ImageClass::Texture, _) => {
                (None, C::SampledImageArrayNonUniformIndexing)
            }
        },
        Type::StorageTensor(..) => (
            Some(C::StorageTensorArrayDynamicIndexingARM),
            C::StorageTensorArrayNonUniformIndexingARM,
        ),
        Type::Sampler { .. } => (None, C::SampledImageArrayNonUniformIndexing),
        _ => return None,
    };
    if is_nonuniform { Some(nonuniform) } else { uniform }
}

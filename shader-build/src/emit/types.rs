//! Types. An array or struct is declared once without a layout, and once more for each layout that it is used in.

use rspirv::dr::Operand;
use rustc_hash::FxHashMap;
use spirv::{Capability, Decoration, ImageFormat, Op, StorageClass, Word};

use super::instructions::{ids, instruction};
use super::{Emitter, capabilities};
use crate::ir::layout::Layout;
use crate::ir::*;

#[derive(Default)]
pub(super) struct Cache {
    /// By scalar type, and then by vector size or matrix shape.
    numeric: [[Word; 13]; 12],
    others: FxHashMap<(Type, u8), Word>,
    images: Vec<(Image, ImageFormat, Word)>,
    /// For each type id, the pointers to it.
    pointers: Vec<Vec<(StorageClass, Word)>>,
    /// Function types and the structs that instructions return, by opcode and operands.
    compounds: FxHashMap<Vec<Word>, Word>,
    /// References that are declared forward and still wait for their blocks.
    pending: Vec<(StructId, Word)>,
    depth: u32,
}

impl Emitter<'_> {
    pub(super) fn type_id(&mut self, ty: Type) -> Word {
        let (scalar, shape) = match ty {
            Type::Vector(scalar, size) => (scalar as usize, size as usize - 1),
            Type::Matrix(scalar, columns, rows) => {
                (scalar as usize, (columns * 3 + rows - 4) as usize)
            }
            _ => return self.laid_out_type(ty, None),
        };
        if self.types.numeric[scalar][shape] == 0 {
            self.types.numeric[scalar][shape] = self.declare_numeric(ty);
        }
        self.types.numeric[scalar][shape]
    }

    fn declare_numeric(&mut self, ty: Type) -> Word {
        let Type::Vector(scalar, 1) = ty else {
            let (part, count) =
                (self.type_id(self.ir.types.part(ty, 0)), self.ir.types.part_count(ty));
            let op = if let Type::Vector(..) = ty { Op::TypeVector } else { Op::TypeMatrix };
            return self.global(op, None, vec![Operand::IdRef(part), Operand::LiteralBit32(count)]);
        };
        match scalar.width() {
            64 => {
                self.need(if scalar.is_float() { Capability::Float64 } else { Capability::Int64 })
            }
            8 | 16 => self.needs.narrow = self.needs.narrow.or(Contents::scalar(scalar)),
            _ => {}
        }
        let width = Operand::LiteralBit32(scalar.width());
        match scalar {
            Scalar::Bool => self.global(Op::TypeBool, None, Vec::new()),
            _ if scalar.is_float() => self.global(Op::TypeFloat, None, vec![width]),
            _ => self.global(
                Op::TypeInt,
                None,
                vec![width, Operand::LiteralBit32(scalar.is_signed().into())],
            ),
        }
    }

    /// The type as memory with this layout holds it. There a bool is a `uint`.
    pub(super) fn laid_out_type(&mut self, ty: Type, layout: Option<Layout>) -> Word {
        let key = match (ty, layout) {
            (Type::Vector(Scalar::Bool, size), Some(_)) => {
                return self.type_id(Type::Vector(Scalar::U32, size));
            }
            (Type::Matrix(..), Some(layout)) if self.is_matrix_as_array(ty, Some(layout)) => {
                (ty, 1 + layout.key(&self.ir.types, ty) as u8)
            }
            (Type::Vector(..) | Type::Matrix(..), _) => return self.type_id(ty),
            (Type::Image(image), _) => return self.opaque_type(image, None),
            (Type::Sampler { .. }, _) => (Type::Sampler { shadow: false }, 0),
            (Type::Array(_) | Type::Struct(_), Some(layout)) => {
                (ty, 1 + layout.key(&self.ir.types, ty) as u8)
            }
            _ => (ty, 0),
        };
        if let Some(&id) = self.types.others.get(&key) {
            return id;
        }
        self.types.depth += 1;
        let id = self.declare_type(ty, layout);
        self.types.others.insert(key, id);
        // A loop, not recursion: references can chain without end.
        while self.types.depth == 1
            && let Some((block, pointer)) = self.types.pending.pop()
        {
            let (class, block) = (StorageClass::PhysicalStorageBuffer, Type::Struct(block));
            let pointee = self.laid_out_type(block, Layout::of_block(&self.ir.types, block));
            self.need_narrow_storage(block, Storage::Buffer, class);
            let operands = vec![Operand::StorageClass(class), Operand::IdRef(pointee)];
            self.module.types_global_values.push(instruction(
                Op::TypePointer,
                None,
                Some(pointer),
                operands,
            ));
        }
        self.types.depth -= 1;
        id
    }

    fn declare_type(&mut self, ty: Type, layout: Option<Layout>) -> Word {
        let op = match ty {
            Type::Array(id) => {
                return self.declare_array(
                    ty,
                    self.ir.types[id].element,
                    self.ir.types[id].length,
                    layout,
                );
            }
            Type::Matrix(scalar, columns, rows) => {
                let (size, count) = if layout.is_some_and(|layout| layout.row_major) {
                    (columns, rows)
                } else {
                    (rows, columns)
                };
                return self.declare_array(
                    ty,
                    Type::Vector(scalar, size),
                    Length::Fixed(count.into()),
                    layout,
                );
            }
            Type::Struct(id) => return self.declare_struct(id, layout),
            Type::Reference(block) => {
                self.need(Capability::PhysicalStorageBufferAddresses);
                let id = self.fresh_id();
                let operands = vec![
                    Operand::IdRef(id),
                    Operand::StorageClass(StorageClass::PhysicalStorageBuffer),
                ];
                self.module.types_global_values.push(instruction(
                    Op::TypeForwardPointer,
                    None,
                    None,
                    operands,
                ));
                self.types.pending.push((block, id));
                return id;
            }
            Type::Cooperative(scalar, shape) => {
                self.need(Capability::CooperativeMatrixKHR);
                self.need_narrow_arithmetic(Contents::scalar(scalar));
                let component = self.type_id(Type::Vector(scalar, 1));
                let [scope, rows, columns, usage] =
                    self.ir.types.cooperative(shape).map(|length| self.length(length));
                return self.global(
                    Op::TypeCooperativeMatrixKHR,
                    None,
                    ids(&[component, scope, rows, columns, usage]),
                );
            }
            Type::AccelerationStructure
                if crate::language::builtins::RAY_TRACING.has(self.ir.stage) =>
            {
                Op::TypeAccelerationStructureKHR
            }
            Type::AccelerationStructure | Type::RayQuery => {
                self.need(Capability::RayQueryKHR);
                if ty == Type::RayQuery {
                    Op::TypeRayQueryKHR
                } else {
                    Op::TypeAccelerationStructureKHR
                }
            }
            Type::Sampler { .. } => Op::TypeSampler,
            _ => Op::TypeVoid,
        };
        self.global(op, None, Vec::new())
    }

    fn declare_array(
        &mut self,
        ty: Type,
        element: Type,
        length: Length,
        layout: Option<Layout>,
    ) -> Word {
        let element = self.laid_out_type(element, layout);
        let array = self.array_type(element, length);
        if let Some(layout) = layout {
            self.decorate(array, Decoration::ArrayStride, Some(layout.stride(&self.ir.types, ty)));
        }
        array
    }

    /// A new array type, with no stride.
    pub(super) fn array_type(&mut self, element: Word, length: Length) -> Word {
        if let Length::Unsized = length {
            return self.global(Op::TypeRuntimeArray, None, ids(&[element]));
        }
        let length = self.length(length);
        self.global(Op::TypeArray, None, ids(&[element, length]))
    }

    fn declare_struct(&mut self, id: StructId, layout: Option<Layout>) -> Word {
        let (types, declared) = (&self.ir.types, &self.ir.types[id]);
        let mut members = Vec::with_capacity(declared.members.len());
        for member in &declared.members {
            members.push(Operand::IdRef(
                self.laid_out_type(member.ty, layout.map(|layout| layout.of_member(member))),
            ));
        }
        let result = self.global(Op::TypeStruct, None, members);
        self.name(result, None, declared.name);
        if let Some(block) = declared.block {
            let is_legacy = block.is_storage
                && block.reference_align.is_none()
                && !self.has_storage_buffer_class();
            self.decorate(
                result,
                if is_legacy { Decoration::BufferBlock } else { Decoration::Block },
                None,
            );
        }
        let offsets = layout.map_or(&[][..], |layout| &layout.members(types, id).offsets);
        for (member, index) in declared.members.iter().zip(0..) {
            self.name(result, Some(index), Some(member.name));
            self.decorate_qualifiers(result, Some(index), member.ty, &member.qualifiers);
            let Some(layout) = layout.map(|layout| layout.of_member(member)) else { continue };
            self.annotate(
                result,
                Some(index),
                Decoration::Offset,
                Some(Operand::LiteralBit32(offsets[index as usize])),
            );
            if let matrix @ Type::Matrix(..) = types.innermost(member.ty)
                && !self.is_matrix_as_array(matrix, Some(layout))
            {
                self.annotate(
                    result,
                    Some(index),
                    if layout.row_major { Decoration::RowMajor } else { Decoration::ColMajor },
                    None,
                );
                self.annotate(
                    result,
                    Some(index),
                    Decoration::MatrixStride,
                    Some(Operand::LiteralBit32(layout.stride(types, matrix))),
                );
            }
        }
        result
    }

    /// The type of a variable: for a combined sampler, that of the image and its sampler together.
    pub(super) fn opaque_type(&mut self, image: Image, format: Option<&Format>) -> Word {
        let plain = self.image_type(image, format);
        if self.is_combined(image) { self.compound(Op::TypeSampledImage, &[plain]) } else { plain }
    }

    /// A texel buffer has no sampler, and from SPIR-V 1.6 on may not pretend to.
    pub(super) fn is_combined(&self, image: Image) -> bool {
        image.class == ImageClass::Combined && (image.dim != Dim::Buffer || self.ir.spirv < 6)
    }

    /// Vulkan has no rectangle images, so they are two-dimensional.
    pub(super) fn image_type(&mut self, mut image: Image, format: Option<&Format>) -> Word {
        if image.dim == Dim::Rect {
            image.dim = Dim::D2;
        }
        if image.class == ImageClass::Combined {
            image.class = ImageClass::Texture;
        }
        let spirv_format = format.map_or(ImageFormat::Unknown, |format| format.spirv);
        if let Some(known) =
            self.types.images.iter().find(|known| known.0 == image && known.1 == spirv_format)
        {
            return known.2;
        }
        capabilities::of_image(image, format).for_each(|capability| self.need(capability));
        let dim = match image.dim {
            _ if image.class == ImageClass::Subpass => spirv::Dim::DimSubpassData,
            Dim::D1 => spirv::Dim::Dim1D,
            Dim::D2 | Dim::Rect => spirv::Dim::Dim2D,
            Dim::D3 => spirv::Dim::Dim3D,
            Dim::Cube => spirv::Dim::DimCube,
            Dim::Buffer => spirv::Dim::DimBuffer,
        };
        let sampled = if image.class == ImageClass::Texture { 1 } else { 2 };
        let mut operands =
            vec![Operand::IdRef(self.type_id(Type::Vector(image.scalar, 1))), Operand::Dim(dim)];
        operands.extend(
            [image.shadow.into(), image.arrayed.into(), image.multisampled.into(), sampled]
                .map(Operand::LiteralBit32),
        );
        operands.push(Operand::ImageFormat(spirv_format));
        let id = self.global(Op::TypeImage, None, operands);
        self.types.images.push((image, spirv_format, id));
        id
    }

    /// A type that is made of other types and has no decorations.
    pub(super) fn compound(&mut self, op: Op, parts: &[Word]) -> Word {
        let key = [&[op as Word], parts].concat();
        if let Some(&id) = self.types.compounds.get(&key) {
            return id;
        }
        let id = self.global(op, None, ids(parts));
        self.types.compounds.insert(key, id);
        id
    }

    pub(super) fn pointer_type(&mut self, class: StorageClass, pointee: Word) -> Word {
        if self.types.pointers.len() <= pointee as usize {
            self.types.pointers.resize(pointee as usize + 16, Vec::new());
        }
        let mut known = self.types.pointers.as_slice()[pointee as usize].as_slice();
        while let [(other, id), rest @ ..] = known {
            if *other as u32 == class as u32 {
                return *id;
            }
            known = rest;
        }
        let id = self.global(
            Op::TypePointer,
            None,
            vec![Operand::StorageClass(class), Operand::IdRef(pointee)],
        );
        self.types.pointers[pointee as usize].push((class, id));
        id
    }
}

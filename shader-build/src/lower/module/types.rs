//! Types. An array or struct is declared once without a layout, and once more for each layout that
//! it is used in.

use rustc_hash::FxHashMap;
use spirv::{Capability, ImageFormat, Op, StorageClass};

use super::{ModuleWriter, capabilities};
use crate::ir::{
    Contents, Dim, Format, Image, ImageClass, Layout, Length, Scalar, Spelling, Storage, StructId,
    Type,
};
use crate::language::{LongId, TensorId, needs};
use crate::spv::Operand::{self, Literal};
use crate::spv::{Id, Section};

const REFERENCE_CLASS: StorageClass = StorageClass::PhysicalStorageBuffer;

#[derive(Default)]
pub(super) struct Cache {
    /// By scalar type, and then by vector size or matrix shape.
    numeric: [[Id; 13]; Scalar::ALL.len()],
    /// By type, and by 0 for no layout or else the layout's key.
    others: FxHashMap<(Type, u8), Id>,
    images: Vec<(Image, ImageFormat, Id)>,
    /// For each type id, the pointers to it.
    pointers: Vec<Vec<(StorageClass, Id)>>,
    /// Function types and the structs that instructions return, by opcode and operands.
    compounds: FxHashMap<(Op, Vec<Id>), Id>,
    /// References that are declared forward and still wait for their blocks.
    pending: Vec<(StructId, Id)>,
    /// How many declarations are under way.
    depth: u32,
}

impl<'a> ModuleWriter<'a> {
    /// The type of a value, which has no layout.
    pub fn type_id(&mut self, ty: Type) -> Id {
        let (scalar, shape) = match ty {
            Type::Vector(scalar, size) => (scalar as usize, size as usize - 1),
            Type::Matrix(scalar, columns, rows) => {
                (scalar as usize, (columns * 3 + rows - 4) as usize)
            }
            _ => return self.laid_out_type(ty, None),
        };
        if self.types.numeric[scalar][shape].is_none() {
            self.types.numeric[scalar][shape] = self.declare_numeric(ty);
        }
        self.types.numeric[scalar][shape]
    }

    fn declare_numeric(&mut self, ty: Type) -> Id {
        let Type::Vector(scalar, 1) = ty else {
            let part = self.type_id(self.ir.types.part(ty, 0));
            let op = if let Type::Vector(..) = ty { Op::TypeVector } else { Op::TypeMatrix };
            return self.global(op, Id::NONE, &[part], &[Literal(self.ir.types.part_count(ty))]);
        };
        let width = Literal(scalar.width());
        let id = match scalar {
            Scalar::Bool => self.global(Op::TypeBool, Id::NONE, &[], &[]),
            _ if scalar.is_encoded() => {
                let encoding = scalar.encoding().expect("it is encoded");
                let id =
                    self.global(Op::TypeFloat, Id::NONE, &[], &[width, Literal(encoding.number)]);
                self.need(encoding.need);
                return id;
            }
            _ if scalar.is_float() => self.global(Op::TypeFloat, Id::NONE, &[], &[width]),
            _ => self.global(
                Op::TypeInt,
                Id::NONE,
                &[],
                &[width, Literal(scalar.is_signed().into())],
            ),
        };
        match scalar.width() {
            64 if scalar.is_float() => self.need(Capability::Float64),
            64 => self.need(Capability::Int64),
            8 | 16 => self.narrow_types = self.narrow_types.or(Contents::scalar(scalar)),
            _ => {}
        }
        id
    }

    /// How memory with this layout holds the type, if that is not as it is declared.
    pub fn spelling(&self, ty: Type, layout: Option<Layout>) -> Option<&'a Spelling> {
        self.ir.spellings.get(&self.ir.types, ty, layout?)
    }

    /// The type as memory with this layout holds it. There a bool is a `uint`.
    pub fn laid_out_type(&mut self, ty: Type, layout: Option<Layout>) -> Id {
        let key = match (ty, layout) {
            (Type::Vector(scalar, size), Some(_)) if self.spelling(ty, layout).is_none() => {
                let scalar = if let Scalar::Bool = scalar { Scalar::U32 } else { scalar };
                return self.type_id(Type::Vector(scalar, size));
            }
            (Type::Vector(..) | Type::Matrix(..), _) if self.spelling(ty, layout).is_none() => {
                return self.type_id(ty);
            }
            (Type::Long(Scalar::Bool, shape), Some(_)) => (Type::Long(Scalar::U32, shape), 0),
            (Type::Image(image), _) => return self.opaque_type(image, None),
            (Type::Sampler { .. }, _) => (Type::Sampler { shadow: false }, 0),
            (
                Type::Vector(..) | Type::Matrix(..) | Type::Array(_) | Type::Struct(_),
                Some(layout),
            ) => (ty, layout.spelling_key(&self.ir.types, ty)),
            _ => (ty, 0),
        };
        if let Some(&id) = self.types.others.get(&key) {
            return id;
        }
        self.types.depth += 1;
        let id = self.declare_type(key.0, layout);
        self.types.others.insert(key, id);
        // The outermost declaration does them all, because references can chain without end.
        while self.types.depth == 1
            && let Some((block, pointer)) = self.types.pending.pop()
        {
            self.complete_reference(Type::Struct(block), pointer);
        }
        self.types.depth -= 1;
        id
    }

    fn declare_type(&mut self, ty: Type, layout: Option<Layout>) -> Id {
        let types = &self.ir.types;
        let op = match ty {
            Type::Array(id) => {
                return self.declare_array(ty, types[id].element, types[id].length, layout);
            }
            Type::Matrix(scalar, columns, rows) => {
                let is_row_major = layout.is_some_and(|layout| layout.row_major);
                let (size, count) = if is_row_major { (columns, rows) } else { (rows, columns) };
                let length = Length::Fixed(count.into());
                return self.declare_array(ty, Type::Vector(scalar, size), length, layout);
            }
            Type::Vector(scalar, size) => {
                return self.declare_array(
                    ty,
                    Type::Vector(scalar, 1),
                    Length::Fixed(size.into()),
                    layout,
                );
            }
            Type::Struct(id) => return self.declare_struct(id, layout),
            Type::Reference(block) => {
                let id = self.new_id();
                let class = Literal(REFERENCE_CLASS as u32);
                self.state(Section::Globals, Op::TypeForwardPointer, &[id], &[class]);
                self.types.pending.push((block, id));
                self.need(needs::BUFFER_REFERENCES);
                return id;
            }
            Type::Cooperative(scalar, shape) => {
                let component = self.type_id(Type::Vector(scalar, 1));
                let [scope, rows, columns, usage] =
                    types.cooperative(shape).map(|it| self.length(it));
                let operands = [component, scope, rows, columns, usage];
                let (op, operands, need) = match shape.is_vendors {
                    true => (
                        Op::TypeCooperativeMatrixNV,
                        &operands[..4],
                        needs::COOPERATIVE_MATRICES_NV,
                    ),
                    false => {
                        (Op::TypeCooperativeMatrixKHR, &operands[..], needs::COOPERATIVE_MATRICES)
                    }
                };
                let id = self.global(op, Id::NONE, operands, &[]);
                self.need(need);
                self.need_all(scalar.encoding().and_then(|it| it.matrices).as_slice());
                self.need_narrow_arithmetic(Contents::scalar(scalar));
                return id;
            }
            Type::Long(scalar, shape) => return self.declare_long_vector(scalar, shape),
            Type::Intrinsic(id) => return self.declare_intrinsic_type(id),
            Type::Tensor(tensor) => return self.declare_tensor(tensor),
            Type::StorageTensor(scalar, rank) => {
                let operands = [self.type_id(Type::Vector(scalar, 1)), self.uint(rank.into())];
                let id = self.global(Op::TypeTensorARM, Id::NONE, &operands, &[]);
                self.need(needs::tensors(Capability::TensorsARM));
                self.need_narrow_arithmetic(Contents::scalar(scalar));
                return id;
            }
            Type::Buffer(_) => unreachable!("the checker has made it an element of a view"),
            Type::Function => unreachable!("a function is named by its own id"),
            Type::Opaque(opaque) => {
                let row = opaque.row();
                let id = self.global(row.op, Id::NONE, &[], &[]);
                for &(stages, need) in row.needs {
                    if stages.has(self.ir.stage) {
                        self.need(need);
                    }
                }
                return id;
            }
            Type::Sampler { .. } => Op::TypeSampler,
            Type::Void => Op::TypeVoid,
            Type::Image(_) => unreachable!("images have a cache of their own"),
            Type::String => unreachable!("a string is an `OpString`, which has no type"),
        };
        self.global(op, Id::NONE, &[], &[])
    }

    fn declare_long_vector(&mut self, scalar: Scalar, shape: LongId) -> Id {
        let component = self.type_id(Type::Vector(scalar, 1));
        let id = match self.ir.types.long(shape) {
            Length::Fixed(count) if !shape.is_cooperative => {
                self.global(Op::TypeVector, Id::NONE, &[component], &[Literal(count)])
            }
            // A cooperative vector and a long one of the same length are one type in SPIR-V.
            length => {
                let count = self.length(length);
                self.compound(Op::TypeVectorIdEXT, &[component, count])
            }
        };
        self.need(if shape.is_cooperative {
            needs::cooperative_vectors(Capability::CooperativeVectorNV)
        } else {
            needs::LONG_VECTORS
        });
        id
    }

    fn declare_tensor(&mut self, tensor: TensorId) -> Id {
        let mut operands = Vec::new();
        for (position, &argument) in self.ir.types.tensor(tensor).iter().enumerate() {
            operands.push(match argument {
                Length::Fixed(flag) if tensor.is_view && position == 1 => {
                    self.scalar(Scalar::Bool, flag.into())
                }
                _ => self.length(argument),
            });
        }
        let op = if tensor.is_view { Op::TypeTensorViewNV } else { Op::TypeTensorLayoutNV };
        let id = self.compound(op, &operands);
        self.need(needs::TENSOR_ADDRESSING);
        id
    }

    /// Defines a pointer that has been declared forward.
    fn complete_reference(&mut self, block: Type, pointer: Id) {
        let pointee = self.laid_out_type(block, Layout::of_block(&self.ir.types, block));
        let operands = [Literal(REFERENCE_CLASS as u32), Operand::Id(pointee)];
        self.spv.append(Section::Globals, Op::TypePointer, Id::NONE, pointer, &[], &operands);
        self.need_narrow_storage(block, Storage::Buffer, REFERENCE_CLASS);
    }

    /// The type of a variable: for a combined sampler, that of the image and its sampler together.
    pub(super) fn opaque_type(&mut self, image: Image, format: Option<&Format>) -> Id {
        let plain = self.image_type(image, format);
        if self.is_combined(image) { self.compound(Op::TypeSampledImage, &[plain]) } else { plain }
    }

    /// A texel buffer has no sampler, and from SPIR-V 1.6 on its type may not say otherwise.
    pub fn is_combined(&self, image: Image) -> bool {
        image.class == ImageClass::Combined && (image.dim != Dim::Buffer || self.ir.spirv < 6)
    }

    /// The `OpTypeImage`. Vulkan has no rectangle images, so those are two-dimensional.
    pub fn image_type(&mut self, mut image: Image, format: Option<&Format>) -> Id {
        if image.dim == Dim::Rect {
            image.dim = Dim::D2;
        }
        if image.class == ImageClass::Combined {
            image.class = ImageClass::Texture;
        }
        let texels = format.map_or(ImageFormat::Unknown, |format| format.spirv);
        for &(known, known_texels, id) in &self.types.images {
            if known == image && known_texels == texels {
                return id;
            }
        }
        let dim = match image.dim {
            _ if image.class == ImageClass::Subpass => spirv::Dim::DimSubpassData,
            _ if image.class == ImageClass::Tile => spirv::Dim::DimTileImageDataEXT,
            Dim::D1 => spirv::Dim::Dim1D,
            Dim::D2 | Dim::Rect => spirv::Dim::Dim2D,
            Dim::D3 => spirv::Dim::Dim3D,
            Dim::Cube => spirv::Dim::DimCube,
            Dim::Buffer => spirv::Dim::DimBuffer,
        };
        let operands = [
            Literal(dim as u32),
            Literal(image.shadow.into()),
            Literal(image.arrayed.into()),
            Literal(image.multisampled.into()),
            Literal(if image.class == ImageClass::Texture { 1 } else { 2 }),
            Literal(texels as u32),
        ];
        let component = self.type_id(Type::Vector(image.scalar, 1));
        let id = self.global(Op::TypeImage, Id::NONE, &[component], &operands);
        capabilities::of_image(image, format).for_each(|need| self.need(need));
        self.types.images.push((image, texels, id));
        id
    }

    /// A type that is made of other types and has no decorations.
    pub fn compound(&mut self, op: Op, parts: &[Id]) -> Id {
        let key = (op, parts.to_vec());
        if let Some(&id) = self.types.compounds.get(&key) {
            return id;
        }
        let id = self.global(op, Id::NONE, parts, &[]);
        self.types.compounds.insert(key, id);
        id
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        let index = pointee.0 as usize;
        if self.types.pointers.len() <= index {
            self.types.pointers.resize(index + 16, Vec::new());
        }
        let mut known = self.types.pointers.as_slice()[index].as_slice();
        while let [(other, id), rest @ ..] = known {
            if *other as u32 == class as u32 {
                return *id;
            }
            known = rest;
        }
        let operands = [Literal(class as u32), Operand::Id(pointee)];
        let id = self.global(Op::TypePointer, Id::NONE, &[], &operands);
        self.types.pointers[index].push((class, id));
        id
    }
}

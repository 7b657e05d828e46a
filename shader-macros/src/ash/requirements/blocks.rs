//! What the contents and the layout of blocks need.
//!
//! SPIR-V has no name for the `scalar` layout, only offsets and strides. A block has that layout if
//! one of those breaks the base alignment of Vulkan's "Offset and Stride Assignment". A type is
//! declared after its parts, so one pass over the declarations measures every struct, once.

use super::module::{Module, Number};
use super::need::Need::{self, Extension};
use super::need::{features, field};
use super::spirv::{decoration, op, storage_class};
use super::{Feature, capabilities};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use ash::{ext, khr};

pub(super) const SCALAR_LAYOUT: &[Need] = &[
    Extension(ext::scalar_block_layout::NAME),
    features!(PhysicalDeviceScalarBlockLayoutFeatures: scalar_block_layout),
];
pub(super) const STD430_UNIFORMS: &[Need] = &[
    Extension(khr::uniform_buffer_standard_layout::NAME),
    features!(PhysicalDeviceUniformBufferStandardLayoutFeatures: uniform_buffer_standard_layout),
];
const SHARED_SCALAR_LAYOUT: &[Need] = &[features!(
    PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR:
        workgroup_memory_explicit_layout_scalar_block_layout
)];

/// What is known of a type as a member of a block. Sizes are in bytes.
#[derive(Clone, Copy, Default)]
struct Extent {
    /// Up to the end of the last scalar, without padding after it.
    size: u64,
    base_alignment: u64,
    /// Whether no member may follow before the next multiple of the alignment, as after a struct.
    owns_padding: bool,
    is_misaligned: bool,
    has_8_bits: bool,
    has_16_bits: bool,
}

struct Blocks<'a> {
    module: &'a Module<'a>,
    structs: BTreeMap<u32, Extent>,
}

pub(super) fn add_needs(module: &Module<'_>, needs: &mut Vec<&'static [Need]>) {
    let mut blocks = Blocks { module, structs: BTreeMap::new() };
    for instruction in &module.instructions {
        match (instruction.opcode, instruction.operands) {
            (op::TYPE_STRUCT, &[id, ref members @ ..]) => {
                let extent = blocks.measure_struct(id, members);
                blocks.structs.insert(id, extent);
            }
            (op::TYPE_POINTER, &[_, class, pointee]) => {
                if let Some(&block) = blocks.structs.get(&module.without_arrays(pointee)) {
                    add_for_block(block, class, needs);
                }
            }
            _ => {}
        }
    }
}

fn add_for_block(block: Extent, class: u32, needs: &mut Vec<&'static [Need]>) {
    if block.is_misaligned {
        let is_shared = class == storage_class::WORKGROUP;
        needs.push(if is_shared { SHARED_SCALAR_LAYOUT } else { SCALAR_LAYOUT });
    }
    // These two count as storage buffers, although their modules need not say so by a capability.
    if matches!(class, storage_class::SHADER_RECORD_BUFFER | storage_class::PHYSICAL_STORAGE_BUFFER)
    {
        if block.has_8_bits {
            needs.extend(capabilities::needs_of("StorageBuffer8BitAccess"));
        }
        if block.has_16_bits {
            needs.extend(capabilities::needs_of("StorageBuffer16BitAccess"));
        }
    }
    // Before SPIR-V 1.3 a buffer block has this class too, and the validation layer goes by that.
    if class == storage_class::UNIFORM && block.has_16_bits {
        needs.extend(capabilities::needs_of("UniformAndStorageBuffer16BitAccess"));
    }
}

impl Blocks<'_> {
    /// A struct without offsets is in no block, and so has no members here.
    fn measure_struct(&self, id: u32, members: &[u32]) -> Extent {
        let mut placed = Vec::new();
        for (index, &ty) in (0..).zip(members) {
            let offset = self.module.literal(id, Some(index), decoration::OFFSET);
            placed.extend(offset.map(u64::from).zip(self.measure(ty, id, index)));
        }
        placed.sort_by_key(|(offset, _)| *offset);

        let mut whole = Extent { base_alignment: 1, owns_padding: true, ..Extent::default() };
        let mut first_free = 0;
        for (offset, member) in placed {
            whole.is_misaligned |=
                member.is_misaligned || offset < first_free || offset % member.base_alignment != 0;
            whole.size = offset + member.size;
            whole.base_alignment = whole.base_alignment.max(member.base_alignment);
            whole.has_8_bits |= member.has_8_bits;
            whole.has_16_bits |= member.has_16_bits;
            let unit = if member.owns_padding { member.base_alignment } else { 1 };
            first_free = whole.size.next_multiple_of(unit);
        }
        whole
    }

    /// Measures `ty` as a member of the struct `owner`, which has the decorations of its matrices.
    fn measure(&self, ty: u32, owner: u32, member: u32) -> Option<Extent> {
        let module = self.module;
        match module.declaration(ty)? {
            (op::TYPE_INT | op::TYPE_FLOAT, _) => Some(vector(module.number(ty)?, 1)),
            (op::TYPE_VECTOR, &[_, _, length]) => Some(vector(module.number(ty)?, length)),
            (op::TYPE_POINTER | op::TYPE_FORWARD_POINTER, _) => {
                Some(vector(Number::Integer(64), 1))
            }
            (op::TYPE_MATRIX, &[_, column, columns]) => {
                let (_, &[_, _, rows]) = module.declaration(column)? else { return None };
                let by_rows = module.decoration(owner, Some(member), decoration::ROW_MAJOR);
                let (count, length) =
                    if by_rows.is_some() { (rows, columns) } else { (columns, rows) };
                let stride = module.literal(owner, Some(member), decoration::MATRIX_STRIDE)?;
                Some(array(vector(module.number(ty)?, length), count, stride))
            }
            (op::TYPE_ARRAY | op::TYPE_RUNTIME_ARRAY, &[_, element, ref length @ ..]) => {
                // Where the length is open, one element is the least that there is room for.
                let count = length.first().and_then(|&id| module.integer(id)).unwrap_or(1);
                let stride = module.literal(ty, None, decoration::ARRAY_STRIDE)?;
                Some(array(self.measure(element, owner, member)?, count, stride))
            }
            _ => self.structs.get(&ty).copied(),
        }
    }
}

fn vector(number: Number, length: u32) -> Extent {
    let (Number::Integer(bits) | Number::Float(bits)) = number;
    let size = u64::from(bits / 8) * u64::from(length);
    Extent {
        size,
        base_alignment: size.next_power_of_two(),
        has_8_bits: bits == 8,
        has_16_bits: bits == 16,
        ..Extent::default()
    }
}

fn array(element: Extent, count: u32, stride: u32) -> Extent {
    let stride = u64::from(stride);
    Extent {
        size: stride * u64::from(count.saturating_sub(1)) + element.size,
        owns_padding: true,
        is_misaligned: element.is_misaligned || stride % element.base_alignment != 0,
        ..element
    }
}

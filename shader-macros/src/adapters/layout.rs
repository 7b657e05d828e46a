//! The descriptor sets and push constants of some shaders, with what only the application can say
//! about them.

use crate::{Access, Binding, BindingKind, Program, PushConstantRange, Shader, Sizing, Stages};
use alloc::vec::Vec;

/// Describes a pipeline layout. It has every resource that the shaders declare, used or not.
///
/// Get one from [`Shader::layout`], [`Program::layout`] or [`PipelineLayout::new`], add what a
/// shader cannot say, and call the methods of your library.
///
/// ```text
/// let layout = scene::PROGRAM.layout()
///     .dynamic(scene::BINDINGS.object)
///     .count(scene::BINDINGS.maps, 1024);
/// ```
///
/// # Panics
/// A method that takes a [`Binding`] panics if the layout has nothing at its set and binding
/// number.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[must_use]
pub struct PipelineLayout {
    /// Ascending by set and binding number.
    pub(crate) slots: Vec<Slot>,
    pub(crate) ranges: Vec<PushConstantRange>,
}

/// One binding number of one set.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Slot {
    pub binding: Binding,
    /// The same, merged over only the declarations that are used.
    pub as_used: Option<Binding>,
    pub is_dynamic: bool,
    pub is_filterable: bool,
    #[cfg(feature = "ash")]
    pub ash_flags: ash::vk::DescriptorBindingFlags,
    /// The longest fixed length that a module gives the array, and at least 1.
    least_count: u32,
}

impl Shader {
    /// The pipeline layout of this shader alone.
    pub fn layout(&self) -> PipelineLayout {
        PipelineLayout::new(&[*self])
    }
}

impl Program {
    /// The pipeline layout of all its stages and their variants.
    pub fn layout(&self) -> PipelineLayout {
        let mut layout = PipelineLayout::new(self.shaders);
        self.sets.iter().flat_map(|set| set.bindings).for_each(|binding| layout.add(binding));
        PipelineLayout { ranges: self.push_constant_ranges.to_vec(), ..layout }
    }
}

impl PipelineLayout {
    /// The layout for shaders that are picked when the program runs. Those of a [`Program`] are
    /// checked at build time.
    ///
    /// # Panics
    /// If two of them need different kinds of descriptor at one binding.
    pub fn new(shaders: &[Shader]) -> Self {
        let mut layout = Self { slots: Vec::new(), ranges: Vec::new() };
        for shader in shaders {
            shader.bindings.iter().for_each(|binding| layout.add(binding));
            shader.push_constants.iter().for_each(|range| layout.add_range(*range));
        }
        layout
    }

    /// Gives a uniform or storage buffer a dynamic offset.
    ///
    /// # Panics
    /// If it is no such buffer.
    #[track_caller]
    pub fn dynamic(mut self, buffer: Binding) -> Self {
        let slot = self.slot_mut(buffer);
        let is_buffer =
            matches!(slot.binding.kind, BindingKind::UniformBuffer | BindingKind::StorageBuffer);
        assert!(
            is_buffer,
            "`{}` is not a uniform or storage buffer, so it cannot have a dynamic offset",
            buffer.name
        );
        slot.is_dynamic = true;
        self
    }

    /// Sets the length of an array that is sized at run time or by a specialization constant, or
    /// lengthens another.
    ///
    /// # Panics
    /// If it is no array, or the shader needs more descriptors.
    #[track_caller]
    pub fn count(mut self, array: Binding, count: u32) -> Self {
        let Slot { binding, least_count: least, .. } = self.slot_mut(array);
        assert!(binding.sizing != Sizing::Single, "`{}` is not an array", binding.name);
        assert!(count >= *least, "`{}` needs a count of at least {least}", binding.name);
        binding.count = count;
        self
    }

    /// Declares that a texture cannot be filtered, or that a sampler does not filter. Only wgpu
    /// asks.
    ///
    /// For a texture that was split from a combined sampler, this covers that sampler too.
    #[track_caller]
    pub fn unfilterable(mut self, texture_or_sampler: Binding) -> Self {
        self.slot_mut(texture_or_sampler).is_filterable = false;
        self
    }

    /// Opens a resource to more stages, so that pipelines with different shaders get equal layouts
    /// for its set.
    #[track_caller]
    pub fn visible_to(mut self, resource: Binding, stages: Stages) -> Self {
        let binding = &mut self.slot_mut(resource).binding;
        binding.stages = binding.stages | stages;
        binding.used_stages = binding.used_stages | stages;
        self
    }

    /// The highest set's number plus one. A set below it that no shader declares is empty.
    pub fn set_count(&self) -> u32 {
        self.slots.last().map_or(0, |slot| slot.binding.set.saturating_add(1))
    }

    pub(crate) fn set(&self, set: u32) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(move |slot| slot.binding.set == set)
    }

    pub(crate) fn position(&self, set: u32, binding: u32) -> Result<usize, usize> {
        self.slots
            .binary_search_by_key(&(set, binding), |slot| (slot.binding.set, slot.binding.binding))
    }

    #[track_caller]
    pub(crate) fn slot_mut(&mut self, resource: Binding) -> &mut Slot {
        let at = self.position_of(resource);
        &mut self.slots[at]
    }

    #[track_caller]
    pub(crate) fn position_of(&self, Binding { name, set, binding, .. }: Binding) -> usize {
        match self.position(set, binding) {
            Ok(at) => at,
            Err(_) => panic!("`{name}` (set {set}, binding {binding}) is not in this layout"),
        }
    }

    fn add(&mut self, binding: &Binding) {
        // In SPIR-V an array with an implied count has that as its fixed length.
        let binding = &match binding.implied_count {
            Some(count) => {
                Binding { count, sizing: Sizing::Fixed, implied_count: None, ..*binding }
            }
            None => *binding,
        };
        let least_count = if binding.sizing == Sizing::Fixed { binding.count } else { 1 };
        // A program's binding also speaks for stages that do not use it, which must not make its
        // layout differ from that of its shaders.
        let used = Binding { stages: binding.used_stages, min_size: None, ..*binding };
        let as_used = binding.used.then_some(used);
        match self.position(binding.set, binding.binding) {
            Ok(at) => {
                let slot = &mut self.slots[at];
                merge(&mut slot.binding, binding);
                if binding.used {
                    merge(slot.as_used.get_or_insert(used), &used);
                }
                slot.least_count = slot.least_count.max(least_count);
            }
            Err(at) => self.slots.insert(
                at,
                Slot {
                    binding: *binding,
                    as_used,
                    is_dynamic: false,
                    is_filterable: true,
                    #[cfg(feature = "ash")]
                    ash_flags: ash::vk::DescriptorBindingFlags::empty(),
                    least_count,
                },
            ),
        }
    }

    /// Vulkan allows a stage in only one range.
    fn add_range(&mut self, mut new: PushConstantRange) {
        if let Some(at) =
            self.ranges.iter().position(|old| old.stages.as_raw() & new.stages.as_raw() != 0)
        {
            let old = self.ranges.remove(at);
            let start = old.offset.min(new.offset);
            let end = (old.offset + old.size).max(new.offset + new.size);
            new = PushConstantRange::new(old.stages, start, end - start);
        }
        match self.ranges.iter_mut().find(|old| (old.offset, old.size) == (new.offset, new.size)) {
            Some(old) => old.stages = old.stages | new.stages,
            None => self.ranges.push(new),
        }
    }
}

/// Widens `known` to serve another declaration of its binding.
fn merge(known: &mut Binding, other: &Binding) {
    use BindingKind::{CombinedImageSampler, SampledImage, Sampler};
    if known.kind != other.kind {
        let kinds = [known.kind, other.kind];
        let combine =
            kinds.iter().all(|kind| matches!(kind, CombinedImageSampler | SampledImage | Sampler));
        assert!(
            combine,
            "`{}` and `{}` share a binding, but their kinds are {kinds:?}",
            known.name, other.name
        );
        known.kind = CombinedImageSampler;
    }
    if known.sizing != Sizing::Runtime
        && (other.sizing == Sizing::Runtime || other.count > known.count)
    {
        known.count = other.count;
        known.sizing = other.sizing;
    }
    known.access = match (known.access, other.access) {
        (Access::None, access) | (access, Access::None) => access,
        (one, another) if one == another => one,
        _ => Access::ReadWrite,
    };
    known.stages = known.stages | other.stages;
    known.used_stages = known.used_stages | other.used_stages;
    known.min_size = known.min_size.max(other.min_size);
    known.comparison |= other.comparison;
}

impl Slot {
    /// The number of descriptors, which a run-time array has only once the application gave it.
    pub fn count(&self) -> u32 {
        let Binding { name, count, .. } = self.binding;
        assert!(
            count > 0,
            "`{name}` is a run-time array: give its length with `PipelineLayout::count`"
        );
        count
    }

    #[cfg(any(feature = "ash", feature = "vulkano"))]
    pub fn descriptor_type(&self) -> ash::vk::DescriptorType {
        use ash::vk::DescriptorType;
        match self.binding.kind {
            BindingKind::UniformBuffer if self.is_dynamic => DescriptorType::UNIFORM_BUFFER_DYNAMIC,
            BindingKind::StorageBuffer if self.is_dynamic => DescriptorType::STORAGE_BUFFER_DYNAMIC,
            kind => DescriptorType::from_raw(kind.as_raw()),
        }
    }
}

//! Descriptor writes: of a whole generated set, of one binding, or of part of an array.

use super::resources::{Field, Infos, Resources};
use crate::adapters::Slot;
use crate::{Binding, PipelineLayout};
use alloc::vec::Vec;
use ash::vk;

/// Owns what the writes of one descriptor set point to.
#[derive(Debug)]
#[must_use = "nothing is written until `list` is passed to Vulkan"]
pub struct Writes {
    target: vk::DescriptorSet,
    bindings: Vec<Write>,
}

impl PipelineLayout {
    /// The write that puts resources into one binding of `set`, from its element 0.
    ///
    /// # Panics
    /// As [`ash_write_at`](Self::ash_write_at).
    #[track_caller]
    pub fn ash_write(
        &self,
        set: vk::DescriptorSet,
        binding: Binding,
        resources: impl Resources,
    ) -> Writes {
        self.ash_write_at(set, binding, 0, resources)
    }

    /// The write that puts resources into an array of `set`, from the element `first`.
    ///
    /// # Panics
    /// If the binding takes another kind of resource, or the layout has too few descriptors.
    #[track_caller]
    pub fn ash_write_at<R: Resources>(
        &self,
        set: vk::DescriptorSet,
        array: Binding,
        first: u32,
        resources: R,
    ) -> Writes {
        let slot = &self.slots[self.position_of(array)];
        let kind = slot.binding.kind;
        assert!(
            R::fits(kind),
            "`{}` has the kind {kind:?}, so it cannot take `{}`",
            array.name,
            core::any::type_name::<R>()
        );
        Writes { target: set, bindings: Vec::from_iter(Write::new(slot, first, &resources)) }
    }
}

/// The write to one binding.
#[derive(Debug)]
struct Write {
    binding: u32,
    first: u32,
    ty: vk::DescriptorType,
    infos: Infos,
}

impl Write {
    /// `None` for no descriptors, since Vulkan refuses such a write.
    #[track_caller]
    fn new(slot: &Slot, first: u32, field: &dyn Field) -> Option<Self> {
        let mut infos = Infos::default();
        field.add_to(&mut infos);
        let Binding { name, binding, .. } = slot.binding;
        let given = infos.count();
        let room = slot.count();
        assert!(given <= room, "`{name}` is given {given} descriptors, but the layout has {room}");
        assert!(
            first <= room - given,
            "`{name}` is given {given} descriptors from element {first}, but the layout has {room}"
        );
        infos.chained.acceleration_structure_count = infos.structures.len() as u32;
        infos.chained.p_acceleration_structures = infos.structures.as_ptr();
        (given > 0).then_some(Self { binding, first, ty: slot.descriptor_type(), infos })
    }
}

impl Writes {
    #[doc(hidden)]
    #[track_caller]
    pub fn new(
        layout: &PipelineLayout,
        set: u32,
        target: vk::DescriptorSet,
        fields: &[(u32, &dyn Field)],
    ) -> Self {
        let mut bindings = Vec::new();
        for &(binding, field) in fields {
            let Ok(at) = layout.position(set, binding) else {
                panic!("the layout has no set {set}, binding {binding}")
            };
            bindings.extend(Write::new(&layout.slots[at], 0, field));
        }
        Self { target, bindings }
    }

    /// What `update_descriptor_sets` and `cmd_push_descriptor_set` take.
    pub fn list(&self) -> Vec<vk::WriteDescriptorSet<'_>> {
        let mut list = Vec::new();
        for Write { binding, first, ty, infos } in &self.bindings {
            let write =
                vk::WriteDescriptorSet::default().dst_set(self.target).dst_binding(*binding);
            let write = write
                .dst_array_element(*first)
                .descriptor_type(*ty)
                .descriptor_count(infos.count());
            list.push(match infos {
                Infos { buffers, .. } if !buffers.is_empty() => write.buffer_info(buffers),
                Infos { images, .. } if !images.is_empty() => write.image_info(images),
                Infos { views, .. } if !views.is_empty() => write.texel_buffer_view(views),
                Infos { chained, .. } => {
                    vk::WriteDescriptorSet { p_next: (&raw const *chained).cast(), ..write }
                }
            });
        }
        list
    }
}

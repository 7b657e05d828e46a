//! Descriptor sets with binding flags: their layouts, their pool and their allocation.

use crate::adapters::Slot;
use crate::{Binding, BindingKind, PipelineLayout, Sizing};
use alloc::vec;
use alloc::vec::Vec;
use ash::vk::{self, DescriptorBindingFlags as Flags};

impl PipelineLayout {
    /// Adds binding flags to a resource. [`ash_set_layouts`](Self::ash_set_layouts),
    /// [`ash_pool`](Self::ash_pool) and [`with_layout`](super::Requirements::with_layout) follow
    /// them. With `VARIABLE_DESCRIPTOR_COUNT`, the array's [`count`](Self::count) is the most that
    /// a set can have.
    #[track_caller]
    pub fn ash_binding_flags(mut self, resource: Binding, flags: Flags) -> Self {
        self.slot_mut(resource).ash_flags |= flags;
        self
    }

    /// The layout of each descriptor set from 0 to the highest, with its flags.
    ///
    /// # Panics
    /// If a run-time array has no [`count`](Self::count), or Vulkan forbids a binding's flags.
    #[track_caller]
    pub fn ash_set_layouts(&self) -> Vec<SetLayoutInfo> {
        let mut layouts = Vec::new();
        for (set, bindings) in (0..).zip(self.ash_sets()) {
            let slots: Vec<_> = self.set(set).collect();
            check_flags(&slots);
            let flags: Vec<_> = slots.iter().map(|slot| slot.ash_flags).collect();
            let chained = vk::DescriptorSetLayoutBindingFlagsCreateInfo {
                binding_count: flags.len() as u32,
                p_binding_flags: flags.as_ptr(),
                ..Default::default()
            };
            let variable = slots.last().filter(|slot| has_variable_count(slot)).map(|it| **it);
            layouts.push(SetLayoutInfo { bindings, flags, chained, variable });
        }
        layouts
    }

    /// A pool from which each set can be allocated `copies` times, with the flags that they need.
    ///
    /// # Panics
    /// If a run-time array has no [`count`](Self::count).
    pub fn ash_pool(&self, copies: u32) -> PoolInfo {
        PoolInfo {
            sizes: self.ash_pool_sizes(copies),
            // Vulkan refuses a pool for no sets.
            max_sets: copies.saturating_mul(self.set_count()).max(1),
            updates_after_bind: self.slots.iter().any(updates_after_bind),
        }
    }
}

fn updates_after_bind(slot: &Slot) -> bool {
    slot.ash_flags.contains(Flags::UPDATE_AFTER_BIND)
}

fn has_variable_count(slot: &Slot) -> bool {
    slot.ash_flags.contains(Flags::VARIABLE_DESCRIPTOR_COUNT)
}

/// Holds the slots of one set to Vulkan's rules for binding flags.
#[track_caller]
fn check_flags(slots: &[&Slot]) {
    for (at, slot) in slots.iter().enumerate() {
        let Binding { name, kind, sizing, .. } = slot.binding;
        if updates_after_bind(slot) {
            assert!(
                kind != BindingKind::InputAttachment,
                "`{name}` is an input attachment, so it cannot be updated after it is bound"
            );
            if let Some(dynamic) = slots.iter().find(|slot| slot.is_dynamic) {
                panic!(
                    "`{name}` cannot be updated after it is bound, as `{}` in its set has a \
                     dynamic offset",
                    dynamic.binding.name
                );
            }
        }
        if has_variable_count(slot) {
            let refusal = "cannot have a variable count";
            assert!(sizing != Sizing::Single, "`{name}` {refusal}, as it is not an array");
            assert!(!slot.is_dynamic, "`{name}` {refusal}, as it has a dynamic offset");
            if let Some(later) = slots.get(at + 1) {
                let later = later.binding.name;
                panic!("`{name}` {refusal}, as `{later}` in its set has a higher binding number");
            }
        }
    }
}

/// Owns what the description of one descriptor-set layout points to.
#[derive(Debug)]
pub struct SetLayoutInfo {
    bindings: Vec<vk::DescriptorSetLayoutBinding<'static>>,
    flags: Vec<Flags>,
    /// Points into the heap block of `flags`.
    chained: vk::DescriptorSetLayoutBindingFlagsCreateInfo<'static>,
    /// The array whose length each set chooses.
    variable: Option<Slot>,
}

impl SetLayoutInfo {
    /// What `create_descriptor_set_layout` takes.
    pub fn info(&self) -> vk::DescriptorSetLayoutCreateInfo<'_> {
        let mut info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&self.bindings);
        // A device without descriptor indexing does not know the chained struct.
        if self.flags.iter().any(|flags| !flags.is_empty()) {
            info.p_next = (&raw const self.chained).cast();
        }
        if self.flags.iter().any(|flags| flags.contains(Flags::UPDATE_AFTER_BIND)) {
            info.flags = vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL;
        }
        info
    }

    /// One set from `pool`, given the layout that was made from [`info`](Self::info). An array of
    /// variable count gets its full length, unless you [shorten](Allocation::count) it.
    pub fn allocation(
        &self,
        pool: vk::DescriptorPool,
        layout: vk::DescriptorSetLayout,
    ) -> Allocation {
        let counts = vec![self.variable.as_ref().map_or(0, Slot::count)];
        let chained = vk::DescriptorSetVariableDescriptorCountAllocateInfo {
            descriptor_set_count: 1,
            p_descriptor_counts: counts.as_ptr(),
            ..Default::default()
        };
        Allocation { pool, layouts: [layout], counts, chained, variable: self.variable }
    }
}

/// Owns what the allocation of one descriptor set points to.
#[derive(Debug)]
#[must_use = "nothing is allocated until `info` is passed to Vulkan"]
pub struct Allocation {
    pool: vk::DescriptorPool,
    layouts: [vk::DescriptorSetLayout; 1],
    /// One count.
    counts: Vec<u32>,
    /// Points into the heap block of `counts`.
    chained: vk::DescriptorSetVariableDescriptorCountAllocateInfo<'static>,
    variable: Option<Slot>,
}

impl Allocation {
    /// Sets the length that the array of variable count has in this set.
    ///
    /// # Panics
    /// If the set has no such array, or the layout has fewer descriptors.
    #[track_caller]
    pub fn count(mut self, count: u32) -> Self {
        let slot = self.variable.expect("no binding of this set has `VARIABLE_DESCRIPTOR_COUNT`");
        let room = slot.count();
        let name = slot.binding.name;
        assert!(count <= room, "`{name}` is given a count of {count}, but the layout has {room}");
        self.counts[0] = count;
        self.chained.p_descriptor_counts = self.counts.as_ptr();
        self
    }

    /// What `allocate_descriptor_sets` takes.
    pub fn info(&self) -> vk::DescriptorSetAllocateInfo<'_> {
        let mut info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(self.pool)
            .set_layouts(&self.layouts);
        if self.variable.is_some() {
            info.p_next = (&raw const self.chained).cast();
        }
        info
    }
}

/// Owns what the description of a descriptor pool points to.
#[derive(Clone, Debug)]
pub struct PoolInfo {
    sizes: Vec<vk::DescriptorPoolSize>,
    max_sets: u32,
    updates_after_bind: bool,
}

impl PoolInfo {
    /// What `create_descriptor_pool` takes.
    pub fn info(&self) -> vk::DescriptorPoolCreateInfo<'_> {
        let mut info =
            vk::DescriptorPoolCreateInfo::default().max_sets(self.max_sets).pool_sizes(&self.sizes);
        if self.updates_after_bind {
            info.flags = vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND;
        }
        info
    }
}

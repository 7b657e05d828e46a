//! The lifetime of Vulkan objects, and the submission of commands.

use std::cell::RefCell;

use ash::{Device, prelude::VkResult, vk};

use crate::{Gpu, Result};

/// Makes objects, and destroys them all when it is dropped. A device's scopes share its queue: use
/// one thread.
pub struct Scope<'gpu> {
    /// The device that the objects belong to.
    pub gpu: &'gpu Gpu,
    destructors: RefCell<Vec<Box<dyn FnOnce() + 'gpu>>>,
}

impl<'gpu> Scope<'gpu> {
    /// A scope with nothing in it.
    pub fn new(gpu: &'gpu Gpu) -> Self {
        Self { gpu, destructors: RefCell::default() }
    }

    /// Runs `destroy` when the scope ends, before the objects made so far are destroyed.
    pub fn defer(&self, destroy: impl FnOnce() + 'gpu) {
        self.destructors.borrow_mut().push(Box::new(destroy));
    }

    /// Takes over what a `create_` function returned, to be passed to the matching `destroy_`
    /// function.
    pub fn own<T: Copy + 'gpu>(
        &self,
        created: VkResult<T>,
        destroy: unsafe fn(&Device, T, Option<&vk::AllocationCallbacks<'_>>),
    ) -> Result<T> {
        let device = &self.gpu.device;
        let handle = created?;
        self.defer(move || unsafe { destroy(device, handle, None) });
        Ok(handle)
    }

    /// Records commands, runs them and waits. What they write is visible to the host and to later
    /// submissions.
    pub fn submit(&self, record: impl FnOnce(&Device, vk::CommandBuffer)) -> Result<()> {
        let device = &self.gpu.device;
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.gpu.queue_family);
        let barrier = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS | vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)];
        unsafe {
            let pool =
                self.own(device.create_command_pool(&info, None), Device::destroy_command_pool)?;
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?;
            device.begin_command_buffer(commands[0], &vk::CommandBufferBeginInfo::default())?;
            record(device, commands[0]);
            device.cmd_pipeline_barrier2(
                commands[0],
                &vk::DependencyInfo::default().memory_barriers(&barrier),
            );
            device.end_command_buffer(commands[0])?;
            let queue = device.get_device_queue(self.gpu.queue_family, 0);
            device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                vk::Fence::null(),
            )?;
            Ok(device.queue_wait_idle(queue)?)
        }
    }
}

impl Drop for Scope<'_> {
    fn drop(&mut self) {
        self.destructors.take().into_iter().rev().for_each(|destroy| destroy());
    }
}

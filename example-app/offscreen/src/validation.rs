//! Collects the messages of the validation layer.

use std::ffi::{CStr, c_void};
use std::sync::Mutex;

use ash::{Entry, Instance, ext::debug_utils, vk};

use crate::Result;

pub const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

type Messages = Mutex<Vec<String>>;

pub struct Validation {
    functions: debug_utils::Instance,
    messenger: vk::DebugUtilsMessengerEXT,
    /// Boxed, because the layer keeps its address.
    messages: Box<Messages>,
}

impl Validation {
    pub fn listen(entry: &Entry, instance: &Instance) -> Result<Self> {
        use vk::{
            DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind,
        };
        let messages = Box::<Messages>::default();
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(record))
            .user_data((&raw const *messages).cast_mut().cast());
        let functions = debug_utils::Instance::new(entry, instance);
        let messenger = unsafe { functions.create_debug_utils_messenger(&info, None)? };
        Ok(Self { functions, messenger, messages })
    }

    pub fn take_messages(&self) -> Vec<String> {
        std::mem::take(&mut *self.messages.lock().unwrap())
    }
}

impl Drop for Validation {
    fn drop(&mut self) {
        unsafe { self.functions.destroy_debug_utils_messenger(self.messenger, None) };
    }
}

/// Answers `TRUE` to an error, so that the layer fails the call and the driver never sees invalid
/// input.
unsafe extern "system" fn record(
    severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    let message = unsafe { CStr::from_ptr((*data).p_message) };
    let messages = unsafe { &*messages.cast::<Messages>() };
    messages.lock().unwrap().push(message.to_string_lossy().into_owned());
    (severity == vk::DebugUtilsMessageSeverityFlagsEXT::ERROR).into()
}

//! What wgpu makes of a module.

use naga::front::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use std::error::Error;

/// Reads a module as wgpu does, and validates it for a device that has every feature.
pub fn naga_verdict(bytes: &[u8]) -> Result<(), String> {
    let options = spv::Options {
        adjust_coordinate_space: false,
        strict_capabilities: true,
        block_ctx_dump_prefix: None,
    };
    let module = spv::parse_u8_slice(bytes, &options)
        .map_err(|error| format!("front end: {}", causes(&error)))?;
    let validated = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    validated.map(drop).map_err(|error| format!("validator: {}", causes(error.as_inner())))
}

fn causes(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), |cause| format!("{error}: {}", causes(cause)))
}

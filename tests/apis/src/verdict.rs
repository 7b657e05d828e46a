//! What wgpu makes of a module.

use naga::back::wgsl;
use naga::front::spv;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use std::error::Error;

/// Reads a module as wgpu does, and validates it for a device that has every feature.
pub fn naga_verdict(bytes: &[u8]) -> Result<(), String> {
    read(bytes).map(drop)
}

/// The text that wgpu gives a browser for a module.
pub fn wgsl_of(words: &[u32]) -> Result<String, String> {
    let (module, info) = read(bytemuck::cast_slice(words))?;
    wgsl::write_string(&module, &info, wgsl::WriterFlags::empty())
        .map_err(|error| format!("WGSL writer: {}", causes(&error)))
}

fn read(bytes: &[u8]) -> Result<(naga::Module, ModuleInfo), String> {
    let options = spv::Options {
        adjust_coordinate_space: false,
        strict_capabilities: true,
        block_ctx_dump_prefix: None,
    };
    let module = spv::parse_u8_slice(bytes, &options)
        .map_err(|error| format!("front end: {}", causes(&error)))?;
    let validated = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    let info = validated.map_err(|error| format!("validator: {}", causes(error.as_inner())))?;
    Ok((module, info))
}

fn causes(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), |cause| format!("{error}: {}", causes(cause)))
}

//! naga in this process: parse, validate, write.

use ::naga::ShaderStage;
use ::naga::back::spv;
use ::naga::front::glsl::{Frontend, Options};
use ::naga::valid::{Capabilities, ValidationFlags, Validator};
use worker::Job;

pub fn compile(job: &Job) -> Result<Vec<u32>, String> {
    let stage = match job.path.rsplit('.').next() {
        Some("vert") => ShaderStage::Vertex,
        Some("frag") => ShaderStage::Fragment,
        _ => ShaderStage::Compute,
    };
    let module = Frontend::default()
        .parse(&Options::from(stage), &job.source)
        .map_err(|error| error.to_string())?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    let options = spv::Options { lang_version: (1, 5), ..spv::Options::default() };
    spv::write_vec(&module, &info.map_err(|error| error.to_string())?, &options, None)
        .map_err(|error| error.to_string())
}

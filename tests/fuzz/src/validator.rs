//! SPIRV-Tools' validator in this process. Starting spirv-val costs as much as many compilations.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;

type Handle = *mut c_void;

#[repr(C)]
struct Binary {
    words: *const u32,
    count: usize,
}

#[repr(C)]
struct Diagnostic {
    position: [usize; 3],
    message: *const c_char,
}

#[link(name = "SPIRV-Tools-shared")]
unsafe extern "C" {
    fn spvParseTargetEnv(name: *const c_char, environment: &mut c_int) -> bool;
    fn spvContextCreate(environment: c_int) -> Handle;
    fn spvContextDestroy(context: Handle);
    fn spvValidatorOptionsCreate() -> Handle;
    fn spvValidatorOptionsDestroy(options: Handle);
    fn spvValidatorOptionsSetScalarBlockLayout(options: Handle, value: bool);
    fn spvValidatorOptionsSetWorkgroupScalarBlockLayout(options: Handle, value: bool);
    fn spvValidatorOptionsSetAllowOffsetTextureOperand(options: Handle, value: bool);
    fn spvValidateWithOptions(
        context: Handle,
        options: Handle,
        binary: &Binary,
        diagnostic: &mut *mut Diagnostic,
    ) -> c_int;
    fn spvDiagnosticDestroy(diagnostic: *mut Diagnostic);
}

/// For the oldest Vulkan that takes the module's SPIR-V version, with the optional features that
/// the tests allow.
pub fn validate(words: &[u32]) -> Result<(), String> {
    let vulkan = match (words[1] >> 8) & 0xff {
        0 => c"vulkan1.0",
        1..=3 => c"vulkan1.1",
        4 => c"vulkan1.1spv1.4",
        5 => c"vulkan1.2",
        _ => c"vulkan1.3",
    };
    let binary = Binary { words: words.as_ptr(), count: words.len() };
    let mut environment = 0;
    let mut diagnostic = ptr::null_mut();
    // SAFETY: the declarations follow libspirv.h, and each handle is destroyed after its last use.
    unsafe {
        assert!(spvParseTargetEnv(vulkan.as_ptr(), &mut environment));
        let context = spvContextCreate(environment);
        let options = spvValidatorOptionsCreate();
        spvValidatorOptionsSetScalarBlockLayout(options, true);
        spvValidatorOptionsSetWorkgroupScalarBlockLayout(options, true);
        spvValidatorOptionsSetAllowOffsetTextureOperand(options, true);
        let status = spvValidateWithOptions(context, options, &binary, &mut diagnostic);
        let message = diagnostic.as_ref().map(|it| CStr::from_ptr(it.message).to_string_lossy());
        let verdict = if status == 0 { Ok(()) } else { Err(message.unwrap_or_default().into()) };
        spvDiagnosticDestroy(diagnostic);
        spvValidatorOptionsDestroy(options);
        spvContextDestroy(context);
        verdict
    }
}

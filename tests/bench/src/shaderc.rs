//! shaderc in this process, through the C interface of the library that lies beside glslc.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::Path;
use std::{env, fs, ptr, slice};

use libloading::{Library, Symbol};
use worker::Job;

type Handle = *mut c_void;

/// A `shaderc_optimization_level`.
#[derive(Clone, Copy)]
pub enum Level {
    Zero,
    Size,
    Performance,
}

pub struct Shaderc {
    library: Library,
    compiler: Handle,
}

/// Calls a function of the library, given the types that shaderc.h declares.
macro_rules! call {
    ($library:expr, $name:ident($($argument:expr => $ty:ty),*) $(-> $result:ty)?) => {{
        let function: Symbol<'_, unsafe extern "C" fn($($ty),*) $(-> $result)?> =
            unsafe { $library.get(concat!(stringify!($name), "\0").as_bytes()) }.unwrap();
        unsafe { function($($argument),*) }
    }};
}

impl Shaderc {
    pub fn load() -> Self {
        let path = env::var_os("PATH").unwrap_or_default();
        let beside = env::split_paths(&path).find(|folder| folder.join("glslc").exists());
        let beside = beside
            .map(|folder| folder.join("../lib/libshaderc.so.1"))
            .filter(|library| library.exists());
        let library = unsafe { Library::new(beside.unwrap_or("libshaderc.so.1".into())) };
        let library =
            library.unwrap_or_else(|error| panic!("{error}; run the benchmark through tests/run"));
        let compiler = call!(library, shaderc_compiler_initialize() -> Handle);
        Self { library, compiler }
    }

    pub fn compile(&self, job: &Job) -> Result<Vec<u32>, String> {
        self.compile_at(job, if job.optimize { Level::Performance } else { Level::Zero })
    }

    pub fn compile_at(&self, job: &Job, level: Level) -> Result<Vec<u32>, String> {
        let library = &self.library;
        let options = self.options(job);
        call!(library, shaderc_compile_options_set_optimization_level(
            options => Handle, level as c_int => c_int
        ));
        let kind =
            ["vert", "frag", "comp"].iter().position(|ending| job.path.ends_with(ending)).unwrap();
        let name = CString::new(&*job.path).unwrap();
        let result = call!(library, shaderc_compile_into_spv(
            self.compiler => Handle,
            job.source.as_ptr() => *const u8, job.source.len() => usize,
            kind as c_int => c_int,
            name.as_ptr() => *const c_char, c"main".as_ptr() => *const c_char, options => Handle
        ) -> Handle);
        let status =
            call!(library, shaderc_result_get_compilation_status(result => Handle) -> c_int);
        let outcome = if status == 0 {
            let bytes = call!(library, shaderc_result_get_length(result => Handle) -> usize);
            let words = call!(library, shaderc_result_get_bytes(result => Handle) -> *const u32);
            Ok(unsafe { slice::from_raw_parts(words, bytes / 4) }.to_vec())
        } else {
            let message =
                call!(library, shaderc_result_get_error_message(result => Handle) -> *const c_char);
            Err(unsafe { CStr::from_ptr(message) }.to_string_lossy().into_owned())
        };
        call!(library, shaderc_result_release(result => Handle));
        call!(library, shaderc_compile_options_release(options => Handle));
        outcome
    }

    fn options(&self, job: &Job) -> Handle {
        let library = &self.library;
        let options = call!(library, shaderc_compile_options_initialize() -> Handle);
        call!(library, shaderc_compile_options_set_target_env(
            options => Handle, 0 => c_int, 1 << 22 | (job.vulkan as u32) << 12 => u32
        ));
        call!(library, shaderc_compile_options_set_include_callbacks(
            options => Handle, resolve as *const () => *const (),
            release as *const () => *const (), ptr::null_mut() => Handle
        ));
        for (name, value) in &job.defines {
            call!(library, shaderc_compile_options_add_macro_definition(
                options => Handle, name.as_ptr() => *const u8, name.len() => usize,
                value.as_ptr() => *const u8, value.len() => usize
            ));
        }
        options
    }
}

/// A `shaderc_include_result`, followed by what it points to.
#[repr(C)]
struct Included {
    name: *const u8,
    name_length: usize,
    text: *const u8,
    text_length: usize,
    user_data: Handle,
    owned: (String, Vec<u8>),
}

/// Looks beside the including file. An empty name tells shaderc that the text is an error message.
unsafe extern "C" fn resolve(
    _: Handle,
    wanted: *const c_char,
    _: c_int,
    from: *const c_char,
    _: usize,
) -> Box<Included> {
    let [wanted, from] =
        [wanted, from].map(|name| unsafe { CStr::from_ptr(name) }.to_string_lossy());
    let path = Path::new(&*from).with_file_name(&*wanted);
    let owned = match fs::read(&path) {
        Ok(text) => (path.display().to_string(), text),
        Err(error) => (String::new(), error.to_string().into_bytes()),
    };
    Box::new(Included {
        name: owned.0.as_ptr(),
        name_length: owned.0.len(),
        text: owned.1.as_ptr(),
        text_length: owned.1.len(),
        user_data: ptr::null_mut(),
        owned,
    })
}

extern "C" fn release(_: Handle, _: Box<Included>) {}

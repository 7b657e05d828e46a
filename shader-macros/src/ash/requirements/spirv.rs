//! The numbers of the SPIR-V specification that the rules look for, under its own names.

pub mod op {
    pub const EXECUTION_MODE: u32 = 16;
    pub const TYPE_VOID: u32 = 19;
    pub const TYPE_INT: u32 = 21;
    pub const TYPE_FLOAT: u32 = 22;
    pub const TYPE_VECTOR: u32 = 23;
    pub const TYPE_MATRIX: u32 = 24;
    pub const TYPE_IMAGE: u32 = 25;
    pub const TYPE_SAMPLER: u32 = 26;
    pub const TYPE_SAMPLED_IMAGE: u32 = 27;
    pub const TYPE_ARRAY: u32 = 28;
    pub const TYPE_RUNTIME_ARRAY: u32 = 29;
    pub const TYPE_STRUCT: u32 = 30;
    pub const TYPE_POINTER: u32 = 32;
    pub const TYPE_FUNCTION: u32 = 33;
    pub const TYPE_FORWARD_POINTER: u32 = 39;
    pub const CONSTANT_TRUE: u32 = 41;
    pub const CONSTANT: u32 = 43;
    pub const SPEC_CONSTANT: u32 = 50;
    pub const SPEC_CONSTANT_OP: u32 = 52;
    pub const VARIABLE: u32 = 59;
    pub const STORE: u32 = 62;
    pub const ACCESS_CHAIN: u32 = 65;
    pub const DECORATE: u32 = 71;
    pub const MEMBER_DECORATE: u32 = 72;
    pub const IMAGE_SAMPLE_IMPLICIT_LOD: u32 = 87;
    pub const IMAGE_SAMPLE_EXPLICIT_LOD: u32 = 88;
    pub const IMAGE_SAMPLE_DREF_IMPLICIT_LOD: u32 = 89;
    pub const IMAGE_SAMPLE_DREF_EXPLICIT_LOD: u32 = 90;
    pub const IMAGE_SAMPLE_PROJ_IMPLICIT_LOD: u32 = 91;
    pub const IMAGE_SAMPLE_PROJ_EXPLICIT_LOD: u32 = 92;
    pub const IMAGE_SAMPLE_PROJ_DREF_IMPLICIT_LOD: u32 = 93;
    pub const IMAGE_SAMPLE_PROJ_DREF_EXPLICIT_LOD: u32 = 94;
    pub const IMAGE_FETCH: u32 = 95;
    pub const CONTROL_BARRIER: u32 = 224;
    pub const MEMORY_BARRIER: u32 = 225;
    pub const ATOMIC_LOAD: u32 = 227;
    pub const ATOMIC_STORE: u32 = 228;
    pub const ATOMIC_XOR: u32 = 242;
    pub const IMAGE_SPARSE_SAMPLE_IMPLICIT_LOD: u32 = 305;
    pub const IMAGE_SPARSE_SAMPLE_EXPLICIT_LOD: u32 = 306;
    pub const IMAGE_SPARSE_SAMPLE_DREF_IMPLICIT_LOD: u32 = 307;
    pub const IMAGE_SPARSE_SAMPLE_DREF_EXPLICIT_LOD: u32 = 308;
    pub const IMAGE_SPARSE_FETCH: u32 = 313;
    pub const GROUP_NON_UNIFORM_ELECT: u32 = 333;
    pub const GROUP_NON_UNIFORM_ALL_EQUAL: u32 = 336;
    pub const GROUP_NON_UNIFORM_BROADCAST: u32 = 337;
    pub const GROUP_NON_UNIFORM_QUAD_BROADCAST: u32 = 365;
    pub const GROUP_NON_UNIFORM_QUAD_SWAP: u32 = 366;
    pub const GROUP_NON_UNIFORM_ROTATE: u32 = 4431;
    pub const TYPE_COOPERATIVE_MATRIX: u32 = 4456;
    pub const TYPE_RAY_QUERY: u32 = 4472;
    pub const READ_CLOCK: u32 = 5056;
    pub const TYPE_ACCELERATION_STRUCTURE: u32 = 5341;
    pub const ATOMIC_F_MIN: u32 = 5614;
    pub const ATOMIC_F_MAX: u32 = 5615;
    pub const ATOMIC_F_ADD: u32 = 6035;
}

pub mod storage_class {
    pub const UNIFORM_CONSTANT: u32 = 0;
    pub const UNIFORM: u32 = 2;
    pub const OUTPUT: u32 = 3;
    pub const WORKGROUP: u32 = 4;
    pub const IMAGE: u32 = 11;
    pub const STORAGE_BUFFER: u32 = 12;
    pub const SHADER_RECORD_BUFFER: u32 = 5343;
    pub const PHYSICAL_STORAGE_BUFFER: u32 = 5349;
    pub const TASK_PAYLOAD_WORKGROUP: u32 = 5402;
}

pub mod decoration {
    pub const BLOCK: u32 = 2;
    pub const BUFFER_BLOCK: u32 = 3;
    pub const ROW_MAJOR: u32 = 4;
    pub const ARRAY_STRIDE: u32 = 6;
    pub const MATRIX_STRIDE: u32 = 7;
    pub const BUILT_IN: u32 = 11;
    pub const NON_WRITABLE: u32 = 24;
    pub const NON_READABLE: u32 = 25;
    pub const OFFSET: u32 = 35;
}

pub mod built_in {
    pub const POINT_SIZE: u32 = 1;
    pub const PRIMITIVE_SHADING_RATE: u32 = 4432;
}

pub mod execution_mode {
    pub const POINT_MODE: u32 = 10;
    pub const OUTPUT_POINTS: u32 = 27;
}

pub mod scope {
    pub const DEVICE: u32 = 1;
    pub const WORKGROUP: u32 = 2;
    pub const SUBGROUP: u32 = 3;
}

pub mod image {
    pub const DIM_BUFFER: u32 = 5;
    pub const DIM_SUBPASS_DATA: u32 = 6;
    /// The `Sampled` operand of an image that is read or written without a sampler.
    pub const WITHOUT_SAMPLER: u32 = 2;
    pub const FORMAT_UNKNOWN: u32 = 0;
    pub const OPERAND_OFFSET: u32 = 0x10;
}

//! Global constants, specialization constants and the workgroup size.

use super::comments;
use super::derives::Derives;
use super::fields::{Representation, default_length, scalar_size, scalar_type};
use super::names::{self, Case};
use super::text::{block, default_impl, put};
use super::values::{self, Value};
use crate::interface::reflect::{Constant, Length, Reflection, Scalar};
use crate::source::Order;

/// The constants that a module can have besides those of the shader.
const RESERVED: [&str; 6] =
    ["WORDS", "SHADER", "BINDINGS", "INPUTS", "OUTPUTS", "PUSH_CONSTANT_RANGE"];

/// An item for each global `const` scalar, and one for the workgroup size. Then the other
/// constants and the macros, which have the names that are left.
pub(super) fn items(reflection: &Reflection) -> (Vec<String>, Vec<Value>) {
    let size = reflection.workgroup_size;
    let mut reserved = RESERVED.to_vec();
    reserved.extend(size.map(|_| "WORKGROUP_SIZE"));
    let glsl_names: Vec<&str> =
        reflection.constants.iter().map(|constant| constant.name.as_str()).collect();
    let item = |(name, constant): (&String, &Constant)| {
        let comment = comments::of(reflection, constant.origin, &constant.name);
        let declaration = declaration(constant);
        let ty = scalar_type(constant.scalar);
        let value = literal(constant.scalar, constant.bits);
        format!("{comment}/// `{declaration}`\npub const {name}: {ty} = {value};\n")
    };
    let names = names::distinct(&glsl_names, Case::Upper, &reserved);
    let scalars = names.iter().zip(&reflection.constants).map(item);
    reserved.extend(names.iter().map(String::as_str));
    (scalars.chain(size.map(workgroup_size)).collect(), values::items(reflection, &reserved))
}

fn workgroup_size(size: [Length; 3]) -> String {
    let [x, y, z] = size.map(default_length);
    let is_fixed = size.iter().all(|length| matches!(length, Length::Fixed(_)));
    let remark = if is_fixed { "" } else { " by default; see `SpecConstants::workgroup_size`." };
    format!(
        "/// `layout(local_size_x = {x}, local_size_y = {y}, local_size_z = {z}) in`{remark}\n\
         pub const WORKGROUP_SIZE: [u32; 3] = [{x}, {y}, {z}];\n"
    )
}

fn declaration(constant: &Constant) -> String {
    format!("const {} {}", constant.scalar.spelling().0, constant.name)
}

pub(super) fn literal(scalar: Scalar, bits: u64) -> String {
    let single = f32::from_bits(bits as u32);
    let double = f64::from_bits(bits);
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => (bits as i64).to_string(),
        Scalar::U8 | Scalar::U16 | Scalar::U32 | Scalar::U64 => bits.to_string(),
        Scalar::F32 if single.is_finite() => format!("{single:?}"),
        Scalar::F64 if double.is_finite() => format!("{double:?}"),
        Scalar::F16 | Scalar::F32 | Scalar::F64 => {
            format!("{}::from_bits({bits:#x})", scalar_type(scalar))
        }
        _ => format!("{bits:#x}"),
    }
}

/// A field of `SpecConstants`.
struct Setting<'a> {
    field: String,
    id: u32,
    default: &'a Constant,
}

/// The struct `SpecConstants` and its methods.
pub(super) fn specialization(reflection: &Reflection, derives: &Derives<'_>) -> Option<String> {
    let settings = settings(reflection);
    if settings.is_empty() {
        return None;
    }
    let mut fields = String::new();
    let mut defaults = String::new();
    for Setting { field, id, default } in &settings {
        fields += &comments::of(reflection, default.origin, &default.name);
        put!(fields, "/// `layout(constant_id = {id}) {}`", declaration(default));
        fields +=
            derives.field_attribute(&Representation::scalar(default.scalar), false).trim_start();
        put!(fields, "pub {field}: {},", scalar_type(default.scalar));
        put!(defaults, "    {field}: {},", literal(default.scalar, default.bits));
    }
    let mut methods = format!(
        "/// The shader's own values.\npub const DEFAULT: Self = Self {{\n{defaults}}};\n\n"
    );
    methods += &byte_methods(&settings);
    methods.extend(reflection.workgroup_size.map(|size| workgroup_method(size, &settings)));
    let has_float = settings.iter().any(|setting| setting.default.scalar.is_float());
    let (attributes, comparison) = derives.of_spec_constants(has_float);
    let imports = derives.imports();
    let head =
        format!("{imports}/// The specialization constants.\n{attributes}pub struct SpecConstants");
    let traits = default_impl("SpecConstants") + comparison;
    let ids: String =
        settings.iter().map(|Setting { field, id, .. }| format!(" {field} = {id},")).collect();
    let adapt = format!("sm::adapt! {{ constants SpecConstants{ids} }}\n");
    Some([block(&head, &fields), block("impl SpecConstants", &methods), traits, adapt].join("\n"))
}

fn settings(reflection: &Reflection) -> Vec<Setting<'_>> {
    let all = &reflection.spec_constants;
    let glsl_names: Vec<&str> = all.iter().map(|constant| constant.default.name.as_str()).collect();
    let fields = names::distinct(&glsl_names, Case::Snake, &[]).into_iter().zip(all);
    fields
        .map(|(field, constant)| Setting { field, id: constant.id, default: &constant.default })
        .collect()
}

/// `ENTRIES` and `to_bytes`. The widest constants come first in the bytes, so that each is aligned.
fn byte_methods(settings: &[Setting<'_>]) -> String {
    let mut by_width: Vec<_> = settings.iter().collect();
    by_width.order_by_key(|setting| std::cmp::Reverse(scalar_size(setting.default.scalar)));
    let mut entries = String::new();
    let mut parts = String::new();
    let mut offset = 0;
    for Setting { field, id, default } in by_width {
        let size = scalar_size(default.scalar);
        put!(entries, "    sm::SpecEntry::new({id}, {offset}, {size}),");
        let number = if default.scalar == Scalar::Bool {
            format!("u32::from(self.{field})")
        } else if default.scalar == Scalar::F16 {
            format!("self.{field}.to_bits()")
        } else {
            format!("self.{field}")
        };
        put!(parts, "        &{number}.to_ne_bytes(),");
        offset += size;
    }
    format!(
        "/// Where each constant lies in [`Self::to_bytes`].\n\
         pub const ENTRIES: &'static [sm::SpecEntry] = &[\n{entries}];\n\n\
         /// The data of a `VkSpecializationInfo`.\n\
         pub fn to_bytes(&self) -> [u8; {offset}] {{\n    sm::join(&[\n{parts}    ])\n}}\n"
    )
}

fn workgroup_method(size: [Length; 3], settings: &[Setting<'_>]) -> String {
    let dimension = |length: Length| {
        let id = if let Length::Specialized { id, .. } = length { id } else { None };
        match settings.iter().find(|setting| Some(setting.id) == id) {
            Some(Setting { field, default: Constant { scalar: Scalar::U32, .. }, .. }) => {
                format!("self.{field}")
            }
            Some(Setting { field, .. }) => format!("self.{field} as u32"),
            None => default_length(length).to_string(),
        }
    };
    let head = "\n/// The workgroup size with these values.\n\
        pub const fn workgroup_size(&self) -> [u32; 3]";
    block(head, &format!("[{}]", size.map(dimension).join(", ")))
}

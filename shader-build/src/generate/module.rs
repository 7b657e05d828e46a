//! The module of one shader file, and the files that go with it.

use super::record::{Entry, Record};
use super::shared::{Definitions, Export};
use super::text::{block, file_stem, quoted};
use super::{File, buffers, constants, descriptors, value, variants, vertex};
use crate::link::{Shader, glsl};
use crate::reflect::{Reflection, Resource, Varying};

/// What a module has besides `SHADER` and `WORDS`.
#[derive(Clone)]
struct Contents {
    records: [Record; 3],
    types: Vec<Export>,
    /// Each is complete in itself, so that variants can share those that are equal.
    items: Vec<String>,
}

/// What others need of a shader's module once its files are written.
pub(super) struct Module {
    /// The buffer types at its top.
    pub types: Vec<Export>,
    /// Every type that it uses.
    pub definitions: Definitions,
}

const WORDS: &str = "/// The SPIR-V module.\npub const WORDS: &[u32] = SHADER.words;\n";

/// Adds the SPIR-V, the value (`.value.rs`) and the module's items (`.items.rs`) to `files`.
pub(super) fn generate(shader: &Shader, files: &mut Vec<File>) -> Module {
    let (stem, first) = (file_stem('s', &shader.path), &shader.variants[0]);
    let code = value::code("CODE", &spirv_file(&stem, 0), first);
    let expression = code + &value::shader(&shader.path, &first.reflection, "CODE");
    files.push(File::text(format!("{stem}.value.rs"), block("", &expression).trim_start().to_owned()));
    let mut definitions = Definitions::new();
    let (items, types) = if shader.axes.is_empty() {
        files.push(File::spirv(spirv_file(&stem, 0), &first.words));
        let contents = Contents::new(&first.reflection, &[], &mut definitions);
        let doc = format!("{} and everything that it declares.", quoted(&shader.path));
        (contents.source(&doc, &format!("include!(\"{stem}.value.rs\")"), &mut definitions), contents.types)
    } else {
        with_variants(shader, &stem, files, &mut definitions)
    };
    files.push(File::text(format!("{stem}.items.rs"), items));
    Module { types, definitions }
}

fn spirv_file(stem: &str, variant: usize) -> String {
    format!("{stem}.{variant}.spv")
}

/// The top of the module has what is the same in every variant, and each variant has the rest in a module of its own.
fn with_variants(
    shader: &Shader,
    stem: &str,
    files: &mut Vec<File>,
    definitions: &mut Definitions,
) -> (String, Vec<Export>) {
    let modules = variants::module_names(shader);
    let chooser = variants::of_shader(shader, &modules, definitions);
    let reserved: Vec<&str> = chooser.type_names.iter().map(String::as_str).collect();
    let all: Vec<_> =
        shader.variants.iter().map(|variant| Contents::new(&variant.reflection, &reserved, definitions)).collect();
    let common = Contents::common(&all);
    let doc = format!("{} with {}.", quoted(&shader.path), quoted(&shader.describe(0)));
    let mut parts = vec![common.source(&doc, &format!("self::{}::SHADER", modules[0]), definitions), chooser.source];
    for (index, (variant, mut contents)) in shader.variants.iter().zip(all).enumerate() {
        let twin = shader.variants.iter().position(|other| other.words == variant.words).unwrap_or(index);
        if twin == index {
            files.push(File::spirv(spirv_file(stem, index), &variant.words));
            parts.push(value::code(&format!("__CODE_{index}"), &spirv_file(stem, index), variant));
        }
        contents.items.retain(|item| !common.items.contains(item));
        contents.types.retain(|export| !common.types.contains(export));
        let expression = value::shader(&shader.path, &variant.reflection, &format!("__CODE_{twin}"));
        let body = contents.source("This variant and everything that it declares.", &expression, definitions);
        let head = format!("/// The variant {}.\npub mod {}", quoted(&shader.describe(index)), modules[index]);
        parts.push(block(&head, &format!("pub use super::*;\n\n{body}")));
    }
    (parts.join("\n"), common.types)
}

impl Contents {
    fn new(reflection: &Reflection, reserved: &[&str], definitions: &mut Definitions) -> Self {
        let mut reserved = [reserved, &["Bindings", "Inputs", "Outputs"]].concat();
        let mut items = constants::items(reflection);
        items.extend(push_constant_range(reflection));
        for (name, item) in
            [("SpecConstants", constants::specialization(reflection)), ("Vertex", vertex::item(reflection))]
        {
            reserved.extend(item.is_some().then_some(name));
            items.extend(item);
        }
        let binding = |(index, resource): (usize, &Resource)| Entry {
            field: resource.name.clone(),
            doc: descriptors::documentation(resource),
            value: format!("SHADER.bindings[{index}]"),
        };
        let records = [
            Record::new("Bindings", "Binding", reflection.resources.iter().enumerate().map(binding).collect()),
            Record::new("Inputs", "Varying", varyings(reflection, &reflection.inputs, "in")),
            Record::new("Outputs", "Varying", varyings(reflection, &reflection.outputs, "out")),
        ];
        Self { records, types: buffers::exports(reflection, &reserved, definitions), items }
    }

    fn common(all: &[Self]) -> Self {
        let mut common = all[0].clone();
        for other in &all[1..] {
            for (record, other) in common.records.iter_mut().zip(&other.records) {
                record.entries.retain(|entry| other.declares(entry));
            }
            common.types.retain(|export| other.types.contains(export));
            common.items.retain(|item| other.items.contains(item));
        }
        common
    }

    fn source(&self, doc: &str, shader: &str, definitions: &mut Definitions) -> String {
        let mut parts = vec![format!("/// {doc}\npub const SHADER: sm::Shader = {shader};\n"), WORDS.to_owned()];
        parts.extend(self.records.iter().map(|record| record.source(definitions)));
        parts.extend((!self.types.is_empty()).then(|| self.types.iter().map(Export::reexport).collect()));
        parts.extend_from_slice(&self.items);
        parts.join("\n")
    }
}

fn varyings(reflection: &Reflection, varyings: &[Varying], storage: &str) -> Vec<Entry> {
    let entry = |(index, varying): (usize, &Varying)| {
        let declaration = glsl::declaration(reflection, &varying.ty, &varying.name);
        let component =
            if varying.component > 0 { format!(", component = {}", varying.component) } else { String::new() };
        Entry {
            field: varying.name.clone(),
            doc: format!("`layout(location = {}{component}) {storage} {declaration}`", varying.location),
            value: format!("SHADER.{storage}puts[{index}]"),
        }
    };
    varyings.iter().enumerate().map(entry).collect()
}

fn push_constant_range(reflection: &Reflection) -> Option<String> {
    let block = &reflection.structs[reflection.push_constants.as_ref()?.block].name;
    Some(format!(
        "/// The bytes of `layout(push_constant) uniform {block} {{ ... }}`.\n\
         pub const PUSH_CONSTANT_RANGE: sm::PushConstantRange = {};\n",
        value::push_constant_range(reflection)?
    ))
}

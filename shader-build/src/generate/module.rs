//! The module of one shader file, and the files that go with it.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::record::{Entry, Record};
use super::shared::{self, Definitions, Export};
use super::text::{block, file_stem, quoted};
use super::{File, buffers, constants, descriptors, sets, value, variants, vertex};
use crate::Compiled;
use crate::interface::link::{Shader, glsl};
use crate::interface::reflect::{Reflection, Resource, Varying};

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
    let mut definitions = Definitions::new();
    let chooser = (!shader.axes.is_empty()).then(|| variants::of_shader(shader, &mut definitions));
    let reserved: Vec<&str> =
        chooser.iter().flat_map(|chooser| &chooser.type_names).map(String::as_str).collect();
    let contents =
        |variant: &Compiled| Contents::new(&variant.reflection, &reserved, &mut definitions);
    let all: Vec<Contents> = shader.variants.iter().map(contents).collect();

    let code = value::code("__CODE_0", &spirv_file(&stem, 0), first);
    let lists = all[0].records.each_ref().map(Record::values);
    let value = block(
        "",
        &(code.clone() + &value::shader(&shader.path, &first.reflection, "__CODE_0", lists)),
    );
    files.push(File::text(format!("{stem}.value.rs"), value.trim_start().to_owned()));
    files.push(File::spirv(spirv_file(&stem, 0), &first.words));

    let common = Contents::common(shader, &all);
    let mut parts = vec![code];
    if let Some(chooser) = chooser {
        let doc = format!("{} with {}.", quoted(&shader.path), quoted(&shader.describe(0)));
        parts.extend([
            common.source(&doc, "Variant::DEFAULT.shader()", &mut definitions),
            chooser.source,
        ]);
        parts.extend(variant_modules(shader, &common, all, files, &mut definitions));
    } else {
        parts.push(common.with_shader(shader, 0, 0, &mut definitions));
    }
    files.push(File::text(format!("{stem}.items.rs"), parts.join("\n")));
    Module { types: common.types, definitions }
}

fn spirv_file(stem: &str, variant: usize) -> String {
    format!("{stem}.{variant}.spv")
}

/// A module for each variant, which adds its own items to the `common` ones above it.
fn variant_modules(
    shader: &Shader,
    common: &Contents,
    all: Vec<Contents>,
    files: &mut Vec<File>,
    definitions: &mut Definitions,
) -> Vec<String> {
    let (stem, mut parts) = (file_stem('s', &shader.path), Vec::new());
    let mut first_with_words = FxHashMap::default();
    let common_items: FxHashSet<&String> = common.items.iter().collect();
    let common_types: FxHashSet<&Export> = common.types.iter().collect();
    for (index, (name, mut contents)) in
        variants::module_names(shader).into_iter().zip(all).enumerate()
    {
        let variant = &shader.variants[index];
        let twin = *first_with_words.entry(&variant.words).or_insert(index);
        if twin == index && index > 0 {
            files.push(File::spirv(spirv_file(&stem, index), &variant.words));
            parts.push(value::code(&format!("__CODE_{index}"), &spirv_file(&stem, index), variant));
        }
        contents.items.retain(|item| !common_items.contains(item));
        contents.types.retain(|export| !common_types.contains(export));
        let head = format!("/// The variant {}.\npub mod {name}", quoted(&shader.describe(index)));
        parts.push(block(
            &head,
            &format!(
                "pub use super::*;\n\n{}",
                contents.with_shader(shader, index, twin, definitions)
            ),
        ));
    }
    parts
}

impl Contents {
    fn new(reflection: &Reflection, reserved: &[&str], definitions: &mut Definitions) -> Self {
        let mut reserved = [reserved, &["Bindings", "Inputs", "Outputs"]].concat();
        let mut items = constants::items(reflection);
        items.extend(push_constant_range(reflection));
        let (spec_constants, vertex) =
            (constants::specialization(reflection), vertex::definition(reflection));
        for (name, definition) in [("SpecConstants", spec_constants), ("Vertex", vertex)] {
            if let Some(definition) = definition {
                let id = shared::add(definitions, &definition);
                items.push(
                    Export { name: name.to_owned(), id, defined_as: name.to_owned() }.reexport(),
                );
                reserved.push(name);
            }
        }
        let binding = |resource: &Resource| Entry {
            field: resource.name.clone(),
            doc: descriptors::documentation(resource),
            value: value::binding(reflection, resource),
        };
        let records = [
            Record::new("Bindings", "Binding", reflection.resources.iter().map(binding).collect()),
            Record::new("Inputs", "Varying", varyings(reflection, &reflection.inputs, "in")),
            Record::new("Outputs", "Varying", varyings(reflection, &reflection.outputs, "out")),
        ];
        let resources = reflection
            .resources
            .iter()
            .map(|resource| (resource, resource.module_count()))
            .collect();
        items.extend(sets::items(resources, &records[0], definitions));
        Self { records, types: buffers::exports(reflection, &reserved, definitions), items }
    }

    /// What is the same in `all`, which has the contents of each of the shader's variants.
    fn common(shader: &Shader, all: &[Self]) -> Self {
        let mut common = all[0].clone();
        if all.len() > 1 {
            common.serve_every_index(shader, all);
        }
        for other in &all[1..] {
            for (record, other) in common.records.iter_mut().zip(&other.records) {
                record.intersect(other);
            }
            intersect(&mut common.types, &other.types);
            intersect(&mut common.items, &other.items);
        }
        common
    }

    /// Gives each array without a size, as the first variant has it, the implied count that serves
    /// all variants: the highest, or none if one of them indexes it with a variable.
    fn serve_every_index(&mut self, shader: &Shader, all: &[Self]) {
        let mut counts: FxHashMap<&str, Option<u32>> = FxHashMap::default();
        for (variant, contents) in shader.variants.iter().zip(all) {
            let entries = &contents.records[0].entries;
            for (resource, entry) in variant.reflection.resources.iter().zip(entries) {
                let count = counts.entry(&entry.field).or_insert(Some(0));
                *count = count.zip(resource.implied_count).map(|(known, own)| known.max(own));
            }
        }
        let reflection = &shader.variants[0].reflection;
        for (resource, entry) in reflection.resources.iter().zip(&mut self.records[0].entries) {
            let implied_count = counts[entry.field.as_str()];
            entry.value =
                value::binding(reflection, &Resource { implied_count, ..resource.clone() });
        }
    }

    /// The items for the variant `index`, whose words are those of the variant `twin`.
    fn with_shader(
        &self,
        shader: &Shader,
        index: usize,
        twin: usize,
        definitions: &mut Definitions,
    ) -> String {
        let (reflection, lists) =
            (&shader.variants[index].reflection, self.records.each_ref().map(Record::paths));
        let expression = value::shader(&shader.path, reflection, &format!("__CODE_{twin}"), lists);
        self.source(
            &format!("{} and everything that it declares.", quoted(&shader.path)),
            &expression,
            definitions,
        )
    }

    fn source(&self, doc: &str, shader: &str, definitions: &mut Definitions) -> String {
        let mut parts = vec![
            format!("/// {doc}\npub const SHADER: sm::Shader = {shader};\n"),
            WORDS.to_owned(),
        ];
        let records = self.records.iter().map(|record| record.source(definitions));
        parts.push(records.chain(self.types.iter().map(Export::reexport)).collect());
        parts.extend_from_slice(&self.items);
        parts.join("\n")
    }
}

fn intersect<T: Eq + Hash>(list: &mut Vec<T>, others: &[T]) {
    let others: FxHashSet<&T> = others.iter().collect();
    list.retain(|element| others.contains(element));
}

fn varyings(reflection: &Reflection, varyings: &[Varying], storage: &str) -> Vec<Entry> {
    let entry = |varying: &Varying| {
        let declaration = glsl::declaration(reflection, &varying.ty, &varying.name);
        let component = if varying.component > 0 {
            format!(", component = {}", varying.component)
        } else {
            String::new()
        };
        Entry {
            field: varying.name.clone(),
            doc: format!(
                "`layout(location = {}{component}) {storage} {declaration}`",
                varying.location
            ),
            value: value::varying(varying),
        }
    };
    varyings.iter().map(entry).collect()
}

fn push_constant_range(reflection: &Reflection) -> Option<String> {
    let block = &reflection.structs[reflection.push_constants.as_ref()?.block].name;
    Some(format!(
        "/// The bytes of `layout(push_constant) uniform {block} {{ ... }}`.\n\
         pub const PUSH_CONSTANT_RANGE: sm::PushConstantRange = {};\n",
        value::push_constant_range(reflection)?
    ))
}

//! The module of one shader file, and the files that go with it.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::{Catalog, Entry};
use super::shared::{self, Definitions, Export};
use super::summary::{Kind, Listing};
use super::text::{block, file_stem, quoted};
use super::value::{self, Lists};
use super::values::{self, Value};
use super::{
    File, Generated, Style, buffers, comments, constants, descriptors, sets, variants, version,
    vertex,
};
use crate::interface::link::{Foreign, Shader, glsl};
use crate::interface::reflect::{Reflection, Resource, Type, Varying};

/// What a program needs of a shader's module once its files are written.
pub(super) struct ShaderTypes {
    /// The buffer types at the module's top.
    pub exports: Vec<Export>,
    /// Every type that it uses.
    pub definitions: Definitions,
}

/// Adds the files and the listing of a shader.
pub(super) fn generate(shader: &Shader, style: &Style<'_>, out: &mut Generated) -> ShaderTypes {
    let mut writer = ShaderWriter {
        shader,
        style,
        stem: file_stem('s', &shader.path),
        files: &mut out.files,
        definitions: Definitions::new(),
        all_exports: Vec::new(),
    };
    let exports = writer.write_files();
    let ShaderWriter { stem, definitions, all_exports, .. } = writer;
    out.files.push(File::top(&stem, "", &definitions));
    let listing = Listing {
        name: shader.path.clone(),
        stem,
        kind: Kind::Shader,
        stages: Vec::new(),
        variants: if shader.axes.is_empty() { Vec::new() } else { variants::module_names(shader) },
    };
    out.summary.add(listing, definitions.clone(), all_exports);
    ShaderTypes { exports, definitions }
}

struct ShaderWriter<'a> {
    shader: &'a Shader,
    style: &'a Style<'a>,
    stem: String,
    files: &'a mut Vec<File>,
    definitions: Definitions,
    /// The buffer types of any of its variants.
    all_exports: Vec<Export>,
}

impl ShaderWriter<'_> {
    /// Writes the SPIR-V, the value and the items. Gives the buffer types at the module's top.
    fn write_files(&mut self) -> Vec<Export> {
        let Shader { path, axes, variants, .. } = self.shader;
        let chooser = (!axes.is_empty())
            .then(|| variants::of_shader(self.shader, &self.style.derives, &mut self.definitions));
        let reserved: Vec<&str> =
            chooser.iter().flat_map(|chooser| &chooser.type_names).map(String::as_str).collect();
        let all: Vec<Items> = variants
            .iter()
            .map(|variant| {
                Items::new(&variant.reflection, &reserved, self.style, &mut self.definitions)
            })
            .collect();
        let mut seen = FxHashSet::default();
        let exports = all.iter().flat_map(|items| &items.types);
        self.all_exports = exports.filter(|&export| seen.insert(export)).cloned().collect();

        let (code, code_of_items) = match &self.shader.foreign {
            Some(foreign) => self.embed_foreign(foreign),
            None => {
                let code = self.embed(0);
                (code.clone(), code)
            }
        };
        let lists = all[0].lists(Catalog::values);
        let expression = value::shader(self.shader, 0, 0, lists);
        let expression = value::with_recipe(expression, path, 0);
        let value = block("", &[version::CHECK, &code, &expression].concat());
        self.write_text("value.rs", value.trim_start().to_owned());

        let common = Items::common(self.shader, &all);
        let mut parts = vec![code_of_items];
        if let Some(chooser) = chooser {
            let doc = format!("{} with {}.", quoted(path), quoted(&self.shader.describe(0)));
            parts.push(common.source(&doc, "Variant::DEFAULT.shader()", &mut self.definitions));
            parts.push(chooser.source);
            parts.extend(self.variant_modules(&common, all));
        } else {
            parts.push(self.variant_source(&common, 0, 0));
        }
        self.write_text("items.rs", parts.join("\n"));
        common.types
    }

    fn write_text(&mut self, ending: &str, text: String) {
        self.files.push(File::text(format!("{}.{ending}", self.stem), text));
    }

    /// Writes a variant's SPIR-V, and gives the `static` that holds it.
    fn embed(&mut self, variant: usize) -> String {
        let file = format!("{}.{variant}.spv", self.stem);
        let words = &self.shader.variants[variant].words;
        let code = value::code(variant, &file, words);
        self.files.push(File::spirv(file, words));
        code
    }

    /// Writes a file of another compiler, once for all its entry points. Gives the `static` for the
    /// value, and what stands for it among the items.
    fn embed_foreign(&mut self, Foreign { file, words, .. }: &Foreign) -> (String, String) {
        let file = format!("{}.0.spv", file_stem('s', file));
        let code = value::code(0, &file, words);
        let shared = value::shared_code(&file, words, &mut self.definitions);
        if self.files.iter().all(|written| written.name != file) {
            self.files.push(File::spirv(file, words));
        }
        (code, shared)
    }

    /// A module for each variant, which adds its own items to the `common` ones above it. Variants
    /// with equal SPIR-V share the first one's copy.
    fn variant_modules(&mut self, common: &Items, all: Vec<Items>) -> Vec<String> {
        let shader = self.shader;
        let common_sources = common.sources();
        let common_types: FxHashSet<&Export> = common.types.iter().collect();
        let names = variants::module_names(shader);
        let mut first_with_words = FxHashMap::default();
        let mut parts = Vec::new();
        for (variant, mut items) in all.into_iter().enumerate() {
            let words = &shader.variants[variant].words;
            let embedded = *first_with_words.entry(words).or_insert(variant);
            if embedded == variant && variant > 0 {
                parts.push(self.embed(variant));
            }
            items.retain_sources(|source| !common_sources.contains(source));
            items.types.retain(|export| !common_types.contains(export));
            let choices = quoted(&shader.describe(variant));
            let head = format!("/// The variant {choices}.\npub mod {}", names[variant]);
            let source = self.variant_source(&items, variant, embedded);
            parts.push(block(&head, &format!("pub use super::*;\n\n{source}")));
        }
        parts
    }

    /// `items` with the `SHADER` of one variant, whose words are those of the variant `embedded`.
    fn variant_source(&mut self, items: &Items, variant: usize, embedded: usize) -> String {
        let path = &self.shader.path;
        let lists = items.lists(Catalog::paths);
        let expression = value::shader(self.shader, variant, embedded, lists);
        let expression = value::with_recipe(expression, path, variant);
        let doc = format!("{} and everything that it declares.", quoted(path));
        items.source(&doc, &expression, &mut self.definitions)
    }
}

/// What a module has besides `SHADER` and `WORDS`.
#[derive(Clone)]
struct Items {
    bindings: Catalog,
    inputs: Catalog,
    outputs: Catalog,
    types: Vec<Export>,
    /// Each is complete in itself, so that variants can share those that are equal.
    others: Vec<String>,
    values: Vec<Value>,
}

impl Items {
    /// Buffer types get any names but `reserved`.
    fn new(
        reflection: &Reflection,
        reserved: &[&str],
        style: &Style<'_>,
        definitions: &mut Definitions,
    ) -> Self {
        style.derives.define_support(definitions);
        let mut reserved = [reserved, &["Bindings", "Inputs", "Outputs"]].concat();
        let (mut others, values) = constants::items(reflection);
        others.extend(push_constant_range(reflection));
        let structs = [
            ("SpecConstants", constants::specialization(reflection, &style.derives)),
            ("Vertex", vertex::definition(reflection, style, definitions)),
        ];
        for (name, definition) in structs {
            if let Some(definition) = definition {
                let id = shared::add(definitions, &definition);
                let export = Export { name: name.to_owned(), id, defined_as: name.to_owned() };
                others.push(export.reexport());
                reserved.push(name);
            }
        }
        let binding = |resource: &Resource| Entry {
            field: resource.name.clone(),
            doc: descriptors::documentation(resource),
            comment: descriptors::comment(reflection, resource),
            value: descriptors::binding(reflection, resource),
        };
        let resources = reflection.resources.iter();
        let bindings =
            Catalog::new("Bindings", "Binding", resources.clone().map(binding).collect());
        let counted = resources.map(|resource| (resource, resource.module_count()));
        others.extend(sets::items(counted.collect(), &bindings, definitions));
        Self {
            bindings,
            inputs: varyings("Inputs", "in", reflection, &reflection.inputs),
            outputs: varyings("Outputs", "out", reflection, &reflection.outputs),
            types: buffers::exports(reflection, &reserved, style, definitions),
            others,
            values,
        }
    }

    /// What is the same in `all`, which has the items of each of the shader's variants.
    fn common(shader: &Shader, all: &[Self]) -> Self {
        let mut common = all[0].clone();
        if all.len() > 1 {
            common.serve_every_index(shader, all);
        }
        for other in &all[1..] {
            common.bindings.intersect(&other.bindings);
            common.inputs.intersect(&other.inputs);
            common.outputs.intersect(&other.outputs);
            let types: FxHashSet<&Export> = other.types.iter().collect();
            common.types.retain(|export| types.contains(export));
            let sources = other.sources();
            common.retain_sources(|source| sources.contains(source));
        }
        common
    }

    /// The text of each of `others` and `values`, without its comment.
    fn sources(&self) -> FxHashSet<Cow<'_, str>> {
        let values = self.values.iter().map(|value| &value.source);
        self.others.iter().chain(values).map(|source| comments::without(source)).collect()
    }

    /// Chooses among `others` and `values` by what [`Self::sources`] has for them.
    fn retain_sources(&mut self, keep: impl Fn(&str) -> bool) {
        self.others.retain(|source| keep(&comments::without(source)));
        self.values.retain(|value| keep(&comments::without(&value.source)));
    }

    /// Gives each array without a size, as the first variant has it, the implied count that serves
    /// all variants: the highest, or none if one of them indexes it with a variable.
    fn serve_every_index(&mut self, shader: &Shader, all: &[Self]) {
        let mut counts: FxHashMap<&str, Option<u32>> = FxHashMap::default();
        for (variant, Self { bindings, .. }) in shader.variants.iter().zip(all) {
            for (resource, entry) in variant.reflection.resources.iter().zip(&bindings.entries) {
                let count = counts.entry(&entry.field).or_insert(Some(0));
                *count = count.zip(resource.implied_count).map(|(known, own)| known.max(own));
            }
        }
        let reflection = &shader.variants[0].reflection;
        for (resource, entry) in reflection.resources.iter().zip(&mut self.bindings.entries) {
            let widened = Resource { implied_count: counts[&*entry.field], ..resource.clone() };
            entry.value = descriptors::binding(reflection, &widened);
        }
    }

    fn lists(&self, elements: fn(&Catalog) -> Vec<String>) -> Lists {
        Lists {
            bindings: elements(&self.bindings),
            inputs: elements(&self.inputs),
            outputs: elements(&self.outputs),
        }
    }

    /// `shader` is the expression of `SHADER`, and `doc` its documentation.
    fn source(&self, doc: &str, shader: &str, definitions: &mut Definitions) -> String {
        let catalogs = [&self.bindings, &self.inputs, &self.outputs];
        let reexports = catalogs.into_iter().map(|catalog| catalog.source(definitions));
        let mut parts = vec![
            format!("/// {doc}\npub const SHADER: sm::Shader = {shader};\n"),
            "/// The SPIR-V module.\npub const WORDS: &[u32] = SHADER.words;\n".to_owned(),
            reexports.chain(self.types.iter().map(Export::reexport)).collect(),
        ];
        parts.extend_from_slice(&self.others);
        if !self.values.is_empty() {
            parts.push(values::reexports(&self.values, definitions));
        }
        parts.join("\n")
    }
}

fn varyings(
    type_name: &'static str,
    keyword: &str,
    reflection: &Reflection,
    varyings: &[Varying],
) -> Catalog {
    let entry = |varying: &Varying| {
        let Varying { name, ty, location, .. } = varying;
        let declaration = glsl::declaration(reflection, ty, name);
        let component = match varying.component {
            0 => String::new(),
            component => format!(", component = {component}"),
        };
        let of_block = || match *ty.innermost() {
            Type::Struct(index) if reflection.structs[index].is_block => {
                let block = &reflection.structs[index];
                reflection.annotations.comment(block.origin, &block.name)
            }
            _ => None,
        };
        let comment = reflection.annotations.comment(varying.origin, name).or_else(of_block);
        Entry {
            field: name.clone(),
            comment: comments::attributes(comment),
            doc: format!("`layout(location = {location}{component}) {keyword} {declaration}`"),
            value: value::varying(varying),
        }
    };
    Catalog::new(type_name, "Varying", varyings.iter().map(entry).collect())
}

fn push_constant_range(reflection: &Reflection) -> Option<String> {
    let block = &reflection.structs[reflection.push_constants.as_ref()?.block].name;
    Some(format!(
        "/// The bytes of `layout(push_constant) uniform {block} {{ ... }}`.\n\
         pub const PUSH_CONSTANT_RANGE: sm::PushConstantRange = {};\n",
        value::push_constant_range(reflection)?
    ))
}

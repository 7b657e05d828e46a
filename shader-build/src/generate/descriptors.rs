//! `Binding` and `PushConstantRange` expressions, for one shader or merged over several.

use super::fields::default_length;
use super::text::Setters;
use super::{buffers, comments, mirror};
use crate::interface::link::glsl;
use crate::interface::reflect::{Image, Length, Reflection, Resource};
use crate::language::Stage;

/// A set of stages, sorted.
#[derive(Clone, Default, PartialEq)]
pub(super) struct StageSet(Vec<Stage>);

impl StageSet {
    pub fn of(stage: Stage) -> Self {
        Self(vec![stage])
    }

    pub fn insert(&mut self, stage: Stage) {
        if let Err(position) = self.0.binary_search(&stage) {
            self.0.insert(position, stage);
        }
    }

    fn expression(&self) -> String {
        let constant = |&stage: &Stage| format!("sm::Stages::{}", mirror::stage(stage).constant);
        let unite = |all: String, next: String| format!("{all}.union({next})");
        self.0.iter().map(constant).reduce(unite).unwrap_or_else(|| "sm::Stages::NONE".to_owned())
    }
}

/// How a binding may be used.
#[derive(Default)]
struct Manner {
    readable: bool,
    writable: bool,
    comparison: bool,
}

/// What all the declarations of one binding ask of it together.
#[derive(Default)]
pub(super) struct Demands {
    stages: StageSet,
    used_stages: StageSet,
    manner: Manner,
    /// The longest array in any of the modules.
    pub count: Option<Length>,
    /// Whether any declaration gives the array a size, or is no array.
    is_sized: bool,
    min_size: Option<u64>,
}

impl Demands {
    pub fn add(&mut self, reflection: &Reflection, resource: &Resource) {
        self.stages.insert(reflection.stage);
        // For wgpu, the declarations that are used overrule the others: it wants their exact manner.
        let is_overruled = reflection.is_for_wgpu && !self.used_stages.0.is_empty();
        if reflection.is_for_wgpu && resource.used && !is_overruled {
            self.manner = Manner::default();
        }
        if resource.used || !is_overruled {
            self.manner.readable |= resource.readable;
            self.manner.writable |= resource.writable;
            self.manner.comparison |= resource.comparison;
        }
        if resource.used {
            self.used_stages.insert(reflection.stage);
        }
        // A run-time array outreaches any other.
        let reach = |&count: &Length| (count == Length::Runtime, default_length(count));
        self.count = self.count.into_iter().chain(resource.module_count()).max_by_key(reach);
        self.is_sized |= resource.count != Some(Length::Runtime);
        self.min_size =
            self.min_size.max(resource.block.map(|block| buffers::min_size(reflection, block)));
    }

    /// A `Binding` under the name of `resource`.
    pub fn binding(&self, resource: &Resource) -> String {
        let Resource { name, set, binding, .. } = resource;
        let kind = mirror::binding_kind(resource.kind);
        let stages = self.stages.expression();
        let start = format!(
            "sm::Binding::new({name:?}, {set}, {binding}, sm::BindingKind::{kind}, {stages})"
        );
        let access = match (self.manner.readable, self.manner.writable) {
            (true, false) => None,
            (true, true) => Some("sm::Access::ReadWrite"),
            (false, true) => Some("sm::Access::Write"),
            (false, false) => Some("sm::Access::None"),
        };
        let declared_count = if self.is_sized { self.count } else { Some(Length::Runtime) };
        let implied_count = self.count.filter(|_| self.count != declared_count);
        let is_partly_used = self.used_stages != self.stages;
        Setters::new(start, "\n        ")
            .with("count", declared_count.map(count))
            .with("implied_count", implied_count.map(default_length))
            .with("access", access)
            .with("used_stages", is_partly_used.then(|| self.used_stages.expression()))
            .with("min_size", self.min_size)
            .with("image", resource.image.as_ref().map(image))
            .with("comparison", self.manner.comparison.then_some(true))
            .with("input_attachment_index", resource.input_attachment_index)
            .finish()
    }
}

/// The `Binding` of one declaration.
pub(super) fn binding(reflection: &Reflection, resource: &Resource) -> String {
    let mut demands = Demands::default();
    demands.add(reflection, resource);
    demands.binding(resource)
}

/// The arguments of `with_count`.
fn count(length: Length) -> String {
    match length {
        Length::Fixed(count) => format!("{count}, sm::Sizing::Fixed"),
        Length::Specialized { default, id: Some(id) } => {
            format!("{default}, sm::Sizing::Specialized(sm::Option::Some({id}))")
        }
        Length::Specialized { default, id: None } => {
            format!("{default}, sm::Sizing::Specialized(sm::Option::None)")
        }
        Length::Runtime => "0, sm::Sizing::Runtime".to_owned(),
    }
}

fn image(image: &Image) -> String {
    let dimension = mirror::dimension(image.dimension);
    Setters::new(format!("sm::Image::new({dimension}, {})", mirror::scalar(image.scalar)), "")
        .with("arrayed", image.arrayed.then_some(true))
        .with("multisampled", image.multisampled.then_some(true))
        .with("format", image.format.as_ref().map(|format| format!("{format:?}")))
        .finish()
}

pub(super) fn documentation(resource: &Resource) -> String {
    let Resource { set, binding, .. } = resource;
    format!("`layout(set = {set}, binding = {binding}) {}`", glsl::resource(resource))
}

/// A buffer that has no comment of its own has its block's.
pub(super) fn comment(reflection: &Reflection, resource: &Resource) -> String {
    let of_block = || {
        let block = &reflection.structs[resource.block?];
        reflection.annotations.comment(block.origin, &block.name)
    };
    let own = reflection.annotations.comment(resource.origin, &resource.name);
    comments::attributes(own.or_else(of_block))
}

pub(super) fn push_constant_range(stages: &StageSet, offset: u32, size: u32) -> String {
    format!("sm::PushConstantRange::new({}, {offset}, {size})", stages.expression())
}

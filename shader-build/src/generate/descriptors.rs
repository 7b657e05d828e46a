//! `Binding` and `PushConstantRange` expressions, for one shader or merged over several.

use super::buffers;
use super::fields::default_length;
use super::names::{self, Case};
use crate::Stage;
use crate::interface::link::glsl;
use crate::interface::reflect::{Image, Length, Reflection, Resource};
use std::fmt::Write;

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
        let constant = |stage: &Stage| {
            format!("sm::Stages::{}", names::identifier(&format!("{stage:?}"), Case::Upper))
        };
        let unite = |all: String, next: String| format!("{all}.union({next})");
        self.0.iter().map(constant).reduce(unite).unwrap_or_else(|| "sm::Stages::NONE".to_owned())
    }
}

/// What all the declarations of one binding ask of it together.
#[derive(Default)]
pub(super) struct Demands {
    stages: StageSet,
    used_stages: StageSet,
    readable: bool,
    writable: bool,
    comparison: bool,
    /// The longest array in any of the modules.
    pub count: Option<Length>,
    /// Whether any declaration gives the array a size, or is no array.
    is_sized: bool,
    min_size: Option<u64>,
}

impl Demands {
    pub fn add(&mut self, reflection: &Reflection, resource: &Resource) {
        self.stages.insert(reflection.stage);
        if resource.used {
            self.used_stages.insert(reflection.stage);
        }
        self.readable |= resource.readable;
        self.writable |= resource.writable;
        self.comparison |= resource.comparison;
        let reach = |&count: &Length| (count == Length::Runtime, default_length(count));
        self.count = self.count.into_iter().chain(resource.module_count()).max_by_key(reach);
        self.is_sized |= resource.count != Some(Length::Runtime);
        self.min_size =
            self.min_size.max(resource.block.map(|block| buffers::min_size(reflection, block)));
    }

    /// A `Binding`. Whatever is as `Binding::new` has it is left out.
    pub fn binding(&self, resource: &Resource) -> String {
        let Resource { name, set, binding, kind, .. } = resource;
        let stages = self.stages.expression();
        let mut out = format!(
            "sm::Binding::new({name:?}, {set}, {binding}, sm::BindingKind::{kind:?}, {stages})"
        );
        let mut with = |what: &str, value: Option<String>| {
            if let Some(value) = value {
                let _ = write!(out, "\n        .with_{what}({value})");
            }
        };
        let access = match (self.readable, self.writable) {
            (true, false) => None,
            (true, true) => Some("ReadWrite"),
            (false, true) => Some("Write"),
            (false, false) => Some("None"),
        };
        let implied_count = self.count.filter(|&count| !self.is_sized && count != Length::Runtime);
        with("count", if self.is_sized { self.count } else { Some(Length::Runtime) }.map(count));
        with("implied_count", implied_count.map(|count| default_length(count).to_string()));
        with("access", access.map(|access| format!("sm::Access::{access}")));
        with(
            "used_stages",
            (self.used_stages != self.stages).then(|| self.used_stages.expression()),
        );
        with("min_size", self.min_size.map(|size| size.to_string()));
        with("image", resource.image.as_ref().map(image));
        with("comparison", self.comparison.then(|| "true".to_owned()));
        with(
            "input_attachment_index",
            resource.input_attachment_index.map(|index| index.to_string()),
        );
        out
    }
}

fn count(length: Length) -> String {
    let sizing = match length {
        Length::Fixed(_) => "Fixed".to_owned(),
        Length::Specialized { id, .. } => format!("Specialized(sm::Option::{id:?})"),
        Length::Runtime => "Runtime".to_owned(),
    };
    format!("{}, sm::Sizing::{sizing}", default_length(length))
}

fn image(image: &Image) -> String {
    let arrayed = if image.arrayed { ".with_arrayed(true)" } else { "" };
    let multisampled = if image.multisampled { ".with_multisampled(true)" } else { "" };
    let format =
        image.format.as_ref().map(|format| format!(".with_format({format:?})")).unwrap_or_default();
    let Image { dimension, scalar, .. } = image;
    format!(
        "sm::Image::new(sm::Dimension::{dimension:?}, sm::Scalar::{scalar:?}){arrayed}{multisampled}{format}"
    )
}

pub(super) fn documentation(resource: &Resource) -> String {
    format!(
        "`layout(set = {}, binding = {}) {}`",
        resource.set,
        resource.binding,
        glsl::resource(resource)
    )
}

pub(super) fn push_constant_range(stages: &StageSet, offset: u32, size: u32) -> String {
    format!("sm::PushConstantRange::new({}, {offset}, {size})", stages.expression())
}

//! Describes each descriptor set to `sm::adapt!`, which makes a struct of it for each library whose feature is on.
//!
//! The build script cannot know the features of shader-macros, so the description is always written.

use super::record::{Entry, Record};
use super::shared::{self, Definitions};
use super::text::put;
use crate::interface::reflect::{Length, Resource, ResourceKind};

/// A longer array is a slice: such arrays are seldom filled, and would be large on the stack.
const LONGEST_BY_VALUE: u32 = 32;

struct Named<'a> {
    resource: &'a Resource,
    /// In a program, what all stages need of the binding together.
    count: Option<Length>,
    entry: &'a Entry,
}

/// An item for each set. `bindings` has an entry for each of `resources`, which come with their counts.
pub(super) fn items(
    resources: Vec<(&Resource, Option<Length>)>,
    bindings: &Record,
    definitions: &mut Definitions,
) -> Vec<String> {
    let pairs = resources.into_iter().zip(&bindings.entries);
    let mut named: Vec<_> =
        pairs.map(|((resource, count), entry)| Named { resource, count, entry }).collect();
    named.sort_by_key(|named| (named.resource.set, named.resource.binding));
    let item = |set: &[Named<'_>]| {
        // A glob, since the module is empty without the features. It also lets a block keep a name such as `AshSet0`.
        format!(
            "pub use self::types::{}::*;\n",
            shared::module_name(shared::add(definitions, &description(set)))
        )
    };
    named.chunk_by(|a, b| a.resource.set == b.resource.set).map(item).collect()
}

/// Of several names for one binding, the first is the field.
fn description(named: &[Named<'_>]) -> String {
    let (set, mut fields, mut lifetime) = (named[0].resource.set, String::new(), "");
    for views in named.chunk_by(|a, b| a.resource.binding == b.resource.binding) {
        let Named { resource, count, entry: Entry { field, doc, .. } } = views[0];
        // Only textures and samplers can share a binding with another kind, and they make a combined one.
        let is_mixed = views.iter().any(|view| view.resource.kind != resource.kind);
        let kind = if is_mixed { ResourceKind::CombinedImageSampler } else { resource.kind };
        let shape = match (count, views.iter().all(|view| view.count == count)) {
            (None, true) => format!("{kind:?}"),
            (Some(Length::Fixed(length @ ..=LONGEST_BY_VALUE)), true) => {
                format!("[{kind:?}; {length}]")
            }
            _ => {
                lifetime = "'a";
                format!("[{kind:?}]")
            }
        };
        put!(fields, "    /// {doc}\n    {field} @ {}: {shape},", resource.binding);
    }
    format!("sm::adapt! {{ set {set} WgpuSet{set} AshSet{set}<{lifetime}>\n{fields}}}\n")
}

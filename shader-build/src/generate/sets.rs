//! Describes each descriptor set to `sm::adapt!`, which makes a struct of it for each library whose
//! feature is on.
//!
//! The build script cannot know the features of shader-macros, so the description is always
//! written.

use super::catalog::{Catalog, Entry};
use super::mirror;
use super::shared::{self, Definitions};
use super::text::put;
use crate::interface::reflect::{Length, Resource, ResourceKind};
use crate::source::Order;

/// A longer array is a slice: such arrays are seldom filled, and would be large on the stack.
const LONGEST_BY_VALUE: u32 = 32;

/// One of the names that a binding has.
struct View<'a> {
    resource: &'a Resource,
    /// In a program, what all stages need of the binding together.
    count: Option<Length>,
    entry: &'a Entry,
}

/// An item for each set. `bindings` has an entry for each of `resources`, which come with their
/// counts.
pub(super) fn items(
    resources: Vec<(&Resource, Option<Length>)>,
    bindings: &Catalog,
    definitions: &mut Definitions,
) -> Vec<String> {
    let view = |((resource, count), entry)| View { resource, count, entry };
    let mut views: Vec<_> = resources.into_iter().zip(&bindings.entries).map(view).collect();
    // Neither wgpu nor ash has a type for the view of a tensor.
    views.retain(|view| view.resource.kind != ResourceKind::Tensor);
    views.order_by_key(|view| view.resource.slot());
    let item = |set: &[View<'_>]| {
        let module = shared::module_name(shared::add(definitions, &description(set)));
        // A glob, since the module is empty without the features. It also lets a block keep a name
        // such as `AshSet0`.
        format!("pub use self::sm::{module}::*;\n")
    };
    views.chunk_by(|one, next| one.resource.set == next.resource.set).map(item).collect()
}

/// Of several names for one binding, the first is the field.
fn description(of_set: &[View<'_>]) -> String {
    let set = of_set[0].resource.set;
    let mut fields = String::new();
    let mut lifetime = "";
    for views in of_set.chunk_by(|one, next| one.resource.binding == next.resource.binding) {
        let View { resource, count, entry: Entry { field, doc, .. } } = views[0];
        // Only a texture and a sampler can share a binding though their kinds differ, and together
        // they take a combined one.
        let is_mixed = views.iter().any(|view| view.resource.kind != resource.kind);
        let kind = if is_mixed { ResourceKind::CombinedImageSampler } else { resource.kind };
        let kind = mirror::binding_kind(kind);
        let counts_agree = views.iter().all(|view| view.count == count);
        let shape = match count {
            None if counts_agree => kind.to_owned(),
            Some(Length::Fixed(length @ ..=LONGEST_BY_VALUE)) if counts_agree => {
                format!("[{kind}; {length}]")
            }
            None | Some(Length::Fixed(_) | Length::Specialized { .. } | Length::Runtime) => {
                lifetime = "'a";
                format!("[{kind}]")
            }
        };
        put!(fields, "    /// {doc}\n    {field} @ {}: {shape},", resource.binding);
    }
    format!("sm::adapt! {{ set {set} WgpuSet{set} AshSet{set}<{lifetime}>\n{fields}}}\n")
}

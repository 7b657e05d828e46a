//! The build script's side: settings, discovery, the cache, jobs and Cargo's directives. Only this module knows Cargo.

mod paths;
mod sources;

pub use sources::SourceFiles;

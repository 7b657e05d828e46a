//! Makes generated code check that shader-macros is of this crate's version.
//!
//! The code relies on items that are private between the two crates, and nothing in Cargo ties a
//! build-dependency's version to a dependency's.

/// An item that fails to compile if the versions differ. It needs `sm` in scope.
///
/// shader-macros gives its version as `_VERSION`, except in the first release. So the item declares
/// that release's version itself, and a glob import hides it wherever there is another.
pub(super) const CHECK: &str = concat!(
    r#"const _: () = {
    const _VERSION: &str = "0.1.0";
    {
        #[allow(unused_imports, clippy::wildcard_imports)]
        use sm::*;
        ::core::assert!(
            ::core::matches!(_VERSION.as_bytes(), b""#,
    env!("CARGO_PKG_VERSION"),
    r#""),
            "these shaders were compiled by shader-build "#,
    env!("CARGO_PKG_VERSION"),
    r#", but shader-macros has another version: \
             ask for the same version of both in Cargo.toml, \
             and run `cargo update shader-build shader-macros`"
        );
    }
};
"#
);

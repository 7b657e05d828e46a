//! The procedural half of shader-macros. `include_shader!` goes from a shader's path to an
//! `include!` of its generated file, and `inline_shader!` runs the compiler.

mod index;
#[cfg(feature = "inline")]
mod inline;
mod literal;

use index::{Form, Lookup};
use proc_macro::{Delimiter, Group, Literal, Span, TokenStream, TokenTree};

/// Takes `value "path"` or `module "path"`.
#[doc(hidden)]
#[proc_macro]
pub fn include_generated(input: TokenStream) -> TokenStream {
    let mut tokens = input.into_iter();
    let form = if tokens.next().is_some_and(|word| word.to_string() == "value") {
        Form::Value
    } else {
        Form::Module
    };
    let argument = tokens.next().map(unwrap_fragment);
    let span = argument.as_ref().map_or_else(Span::call_site, TokenTree::span);
    let lookup = match argument.and_then(|argument| literal::text(&argument.to_string())) {
        Some(path) => index::find(&path.value, form),
        None => Lookup::failed(
            "expected a string: the path of a shader, relative to the shader root".to_owned(),
        ),
    };
    expand(&lookup, form, span)
}

/// Takes `name stage "source" ...`, and hands that on to [`InlineShader`] with the package's
/// features.
#[cfg(feature = "inline")]
#[doc(hidden)]
#[proc_macro]
pub fn inline_module(input: TokenStream) -> TokenStream {
    inline::ask_for_features(input)
}

/// Compiles the shaders in the attribute `glsl`.
#[cfg(feature = "inline")]
#[doc(hidden)]
#[proc_macro_derive(InlineShader, attributes(glsl, on))]
pub fn inline_shader(item: TokenStream) -> TokenStream {
    inline::expand(item)
}

/// After an error a module still gets the items of the nearest name, so that its uses add no errors
/// of their own.
fn expand(lookup: &Lookup, form: Form, span: Span) -> TokenStream {
    let error = lookup.error.as_ref().map(|message| compile_error(message, span));
    let include = lookup.file.as_ref().map(|file| {
        let file = Literal::string(&format!("/{}/{file}", index::FOLDER));
        parse(&format!("::core::include! {{ ::core::concat!(::core::env!(\"OUT_DIR\"), {file}) }}"))
    });
    match form {
        Form::Value => error.or(include).unwrap_or_default(),
        Form::Module => error.into_iter().chain(include).collect(),
    }
}

fn compile_error(message: &str, span: Span) -> TokenStream {
    parse_at(&format!("::core::compile_error! {{ {} }}", Literal::string(message)), span)
}

fn parse_at(source: &str, span: Span) -> TokenStream {
    parse(source).into_iter().map(|token| with_span(token, span)).collect()
}

fn parse(source: &str) -> TokenStream {
    source.parse().expect("the expansion is made of whole tokens")
}

/// `macro_rules!` hands a fragment over inside invisible groups.
fn unwrap_fragment(token: TokenTree) -> TokenTree {
    match &token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            group.stream().into_iter().next().map_or(token, unwrap_fragment)
        }
        _ => token,
    }
}

fn with_span(mut token: TokenTree, span: Span) -> TokenTree {
    if let TokenTree::Group(group) = &token {
        let inner = group.stream().into_iter().map(|token| with_span(token, span)).collect();
        token = Group::new(group.delimiter(), inner).into();
    }
    token.set_span(span);
    token
}

//! The procedural half of `shader_macros::include_shader!`: from a shader's path to an `include!`
//! of its generated file.

mod index;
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
        Some(path) => index::find(&path, form),
        None => Lookup::failed(
            "expected a string: the path of a shader, relative to the shader root".to_owned(),
        ),
    };
    expand(&lookup, form, span)
}

/// After an error a module still gets the items of the nearest name, so that its uses add no errors
/// of their own.
fn expand(lookup: &Lookup, form: Form, span: Span) -> TokenStream {
    let error = lookup.error.as_ref().map(|message| {
        let call = parse(&format!("::core::compile_error! {{ {} }}", Literal::string(message)));
        call.into_iter().map(|token| with_span(token, span)).collect::<TokenStream>()
    });
    let include = lookup.file.as_ref().map(|file| {
        let file = Literal::string(&format!("/{}/{file}", index::FOLDER));
        parse(&format!("::core::include! {{ ::core::concat!(::core::env!(\"OUT_DIR\"), {file}) }}"))
    });
    match form {
        Form::Value => error.or(include).unwrap_or_default(),
        Form::Module => error.into_iter().chain(include).collect(),
    }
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

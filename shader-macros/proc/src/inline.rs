//! `inline_shader!`: from its tokens to shader-build and back.
//!
//! Cargo tells a macro nothing of the package's features. A derive macro, though, sees its item
//! after `cfg` has been applied. So the first step writes an enum with a variant under each
//! feature's `cfg`, and the second is derived for it and sees which variants are left. The profile
//! is told in the same way, by `debug_assertions`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use proc_macro::{Delimiter, Group, Literal, Span, TokenStream, TokenTree};
use shader_build::__private::{Configuration, InlineModule, InlineShader, possible_features};

use crate::{compile_error, literal, parse, parse_at, unwrap_fragment};

/// No feature can have this name.
const RELEASE: &str = "<release>";

fn package() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
}

pub(crate) fn ask_for_features(input: TokenStream) -> TokenStream {
    let variant = |(index, feature): (usize, &String)| {
        let feature = Literal::string(feature);
        format!("#[cfg(feature = {feature})] #[on({feature})] F{index},")
    };
    let variants: String = possible_features(&package()).iter().enumerate().map(variant).collect();
    let mut attribute = parse("glsl");
    attribute.extend([TokenTree::from(Group::new(Delimiter::Parenthesis, input))]);
    let mut item = parse("#[derive(__macros::InlineShader)] #");
    item.extend([TokenTree::from(Group::new(Delimiter::Bracket, attribute))]);
    let release = format!("#[cfg(not(debug_assertions))] #[on({RELEASE:?})] Release");
    item.extend(parse(&format!("enum __Features {{ {variants} {release} }}")));
    item
}

pub(crate) fn expand(item: TokenStream) -> TokenStream {
    let mut input = Vec::new();
    let mut features = Vec::new();
    read_attributes(item, &mut input, &mut features);
    let (name, pairs) = input.split_first().expect("the first step passes the module's name");
    let mut shaders = Vec::new();
    for [stage, source] in pairs.as_chunks().0 {
        let spelling = source.to_string();
        let Some(literal::Text { value, runs }) = literal::text(&spelling) else {
            return compile_error("expected a string of GLSL", source.span());
        };
        let start = (source.span().line(), source.span().column());
        let stage = stage.to_string();
        shaders.push(InlineShader { stage, text: value, literal: spelling, start, runs });
    }
    let is_release = features.pop_if(|name| name == RELEASE).is_some();
    let module = InlineModule {
        name: name.to_string().trim_start_matches("r#").to_owned(),
        package: package(),
        configuration: Configuration { features, is_release },
        file: pairs[1].span().local_file(),
        shaders,
    };

    let expansion = module.expand();
    let mut out = TokenStream::new();
    for (shader, diagnostic) in &expansion.diagnostics {
        // At the stage's name, since rustc would print the whole string otherwise.
        let span = pairs[2 * shader].span();
        let text = diagnostic.to_string();
        let text = text.split_once(": ").map_or(&*text, |(_level, rest)| rest);
        out.extend(if diagnostic.is_error() {
            compile_error(text, span)
        } else {
            warn(text, span)
        });
    }
    // rustc tells Cargo of every file that it includes.
    for path in expansion.inputs.iter().filter_map(|path| path.to_str()) {
        let path = Literal::string(path);
        out.extend(parse(&format!("const _: &[u8] = ::core::include_bytes!({path});")));
    }
    out.extend(expansion.body.map(|body| splice_file(&body, &expansion.files)));
    out
}

/// Collects the tokens in `#[glsl(...)]`, and the string of each `#[on(...)]`.
fn read_attributes(tokens: TokenStream, input: &mut Vec<TokenTree>, features: &mut Vec<String>) {
    let mut last_word = String::new();
    for token in tokens {
        match (token, &*std::mem::take(&mut last_word)) {
            (TokenTree::Group(group), "glsl") => {
                input.extend(group.stream().into_iter().map(unwrap_fragment));
            }
            (TokenTree::Group(group), "on") => {
                features.extend(literal::text(&group.stream().to_string()).map(|it| it.value));
            }
            (TokenTree::Group(group), _) => read_attributes(group.stream(), input, features),
            (other, _) => last_word = other.to_string(),
        }
    }
}

/// A macro has no stable way to warn, but the use of a deprecated item does.
fn warn(message: &str, span: Span) -> TokenStream {
    let message = Literal::string(message);
    let item = format!("#[deprecated(note = {message})] const GLSL_WARNING: () = ();");
    parse_at(&format!("const _: () = {{ {item} GLSL_WARNING }};"), span)
}

/// The tokens of a generated file, with the files that it includes in their places.
fn splice_file(name: &str, files: &BTreeMap<String, Vec<u8>>) -> TokenStream {
    splice(parse(&String::from_utf8_lossy(&files[name])), files)
}

fn splice(tokens: TokenStream, files: &BTreeMap<String, Vec<u8>>) -> TokenStream {
    let tokens = Vec::from_iter(tokens);
    let mut out = Vec::new();
    let mut rest = &tokens[..];
    while let [first, others @ ..] = rest {
        rest = others;
        match (first, others) {
            (
                TokenTree::Ident(word),
                [TokenTree::Punct(bang), TokenTree::Group(path), after @ ..],
            ) if *bang == '!' && word.to_string().starts_with("include") => {
                let path = literal::text(&path.stream().to_string());
                let name = path.expect("generated code includes files by name").value;
                rest = after;
                match &*word.to_string() {
                    "include_bytes" => out.push(Literal::byte_string(&files[&name]).into()),
                    "include_str" => {
                        out.push(Literal::string(&String::from_utf8_lossy(&files[&name])).into());
                    }
                    _ => {
                        out.extend(splice_file(&name, files));
                        // Items take no semicolon after them.
                        rest = &after[1..];
                    }
                }
            }
            (TokenTree::Group(group), _) => {
                out.push(Group::new(group.delimiter(), splice(group.stream(), files)).into());
            }
            _ => out.push(first.clone()),
        }
    }
    out.into_iter().collect()
}

//! Diagnostics as text. The only module that knows annotate-snippets.

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Place};

pub(super) fn render(diagnostic: &Diagnostic) -> String {
    let level = if diagnostic.is_error { Level::ERROR } else { Level::WARNING };
    let mut first = Group::with_title(level.primary_title(&diagnostic.message));
    if let Some(place) = &diagnostic.place {
        first = first.element(excerpt(place));
    }
    for note in &diagnostic.notes {
        first = first.element(Level::NOTE.message(note));
    }
    for help in &diagnostic.helps {
        first = first.element(Level::HELP.message(help));
    }
    let mut groups = vec![first];
    for Diagnostic { message, place, .. } in &diagnostic.related {
        groups.push(Level::NOTE.primary_title(message).elements(place.as_deref().map(excerpt)));
    }
    Renderer::plain().render(&groups)
}

fn excerpt(place: &Place) -> Element<'_> {
    let line = place.line as usize;
    match &place.excerpt {
        Some((text, range)) if !text.is_empty() => {
            let caret = AnnotationKind::Primary.span(range.clone());
            Snippet::source(text).path(&place.file).line_start(line).annotation(caret).into()
        }
        _ => Origin::path(&place.file).line(line).char_column(place.column as usize).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_every_place_with_a_caret() {
        let diagnostic = Diagnostic::error("`b` is declared twice")
            .at(Place::new("a.frag", "\nint b;", 5..6))
            .related(Place::new("b.glsl", "float b;", 6..7), "first here")
            .help("rename one");
        let expected = "\
error: `b` is declared twice
 --> a.frag:2:5
  |
2 | int b;
  |     ^
  |
  = help: rename one
note: first here
 --> b.glsl:1:7
  |
1 | float b;
  |       ^";
        assert_eq!(diagnostic.to_string(), expected);
    }
}

//! Errors and warnings: as the phases report them, and as users read them.

mod nearest;
mod place;
mod render;
mod report;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;

pub(crate) use nearest::nearest;
pub(crate) use place::{Lines, Place};
pub(crate) use report::{Report, Span};

/// A line and a column.
type Position = (u32, u32);

/// One error or warning. `Display` shows it as rustc would: the message, the source line, the notes
/// and help, and the related places.
///
/// ```
/// let source = "#version 450\nint count;\nfloat count;";
/// let options = shader_build::Options::new();
/// let error = shader_build::compile("a.frag", source, &options, |_| unreachable!()).unwrap_err();
/// let twice = &error.diagnostics()[0];
/// assert_eq!(twice.range(), Some((3, 7)..(3, 12)));
/// assert_eq!(twice.related_places()[0].line(), Some(2));
/// ```
///
/// Two diagnostics are equal if they say the same of the same place, whichever includes and macros
/// led there.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    is_error: bool,
    message: String,
    place: Option<Box<Place>>,
    related: Vec<Diagnostic>,
    notes: Vec<String>,
    helps: Vec<String>,
}

impl Diagnostic {
    /// An error with no place, until [`Self::at`] gives it one.
    pub(crate) fn error(message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            is_error: true,
            message,
            place: None,
            related: Vec::new(),
            notes: Vec::new(),
            helps: Vec::new(),
        }
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self { is_error: false, ..Self::error(message) }
    }

    pub(crate) fn at(self, place: Place) -> Self {
        Self { place: Some(Box::new(place)), ..self }
    }

    /// Shows another place, in any file, with a label.
    pub(crate) fn related(mut self, place: Place, label: impl Into<String>) -> Self {
        self.related.push(Self::warning(label).at(place));
        self
    }

    /// Adds a fact that explains the finding.
    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Says what to change.
    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.helps.push(help.into());
        self
    }

    /// Adds "did you mean" as help, if one of the candidates is near `name`.
    pub(crate) fn suggest<'a>(
        self,
        name: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        match nearest(name, candidates.into_iter()) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None => self,
        }
    }

    /// The same finding as an error, for when warnings are denied.
    pub(crate) fn denied(self) -> Self {
        Self { is_error: true, ..self }
    }

    /// Moves all that it says of `file` to the places that `moved` gives for a start and an end.
    pub(crate) fn relocate(&mut self, file: &str, moved: &dyn Fn(Position, Position) -> Place) {
        if let Some(place) = self.place.as_deref_mut().filter(|place| place.file == file) {
            *place = moved((place.line, place.column), place.end);
        }
        self.related.iter_mut().for_each(|related| related.relocate(file, moved));
        // A note such as "included from" ends in a place.
        for note in &mut self.notes {
            if let Some((words, numbers)) = note.split_once(file)
                && let ["", line, column] = Vec::from_iter(numbers.split(':'))[..]
                && let (Ok(line), Ok(column)) = (line.parse(), column.parse())
            {
                *note = format!("{words}{}", moved((line, column), (line, column)));
            }
        }
    }

    pub(crate) fn place(&self) -> Option<Place> {
        self.place.as_deref().cloned()
    }

    /// False for a warning, and for one of the [related places](Self::related_places).
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The name of the file, if the diagnostic has a place.
    pub fn file(&self) -> Option<&str> {
        self.place.as_ref().map(|place| place.file.as_str())
    }

    /// The line in the file as it is saved, from 1.
    pub fn line(&self) -> Option<u32> {
        self.place.as_ref().map(|place| place.line)
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> Option<u32> {
        self.place.as_ref().map(|place| place.column)
    }

    /// The line and column of the first character at fault, up to those just after the last. For
    /// code that a macro wrote, it is where the macro is used.
    pub fn range(&self) -> Option<Range<(u32, u32)>> {
        self.place.as_ref().map(|place| (place.line, place.column)..place.end)
    }

    /// Facts that explain the message, such as the `#include` lines that led to its file.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What to change, such as the name that was probably meant.
    pub fn helps(&self) -> &[String] {
        &self.helps
    }

    /// Other places that matter, such as an earlier declaration or the body of a macro. Each has a
    /// message that says why, a file and a range.
    pub fn related_places(&self) -> &[Diagnostic] {
        &self.related
    }

    fn identity(&self) -> (bool, &str, Option<&str>, Option<u32>, Option<u32>) {
        (self.is_error, &self.message, self.file(), self.line(), self.column())
    }
}

impl PartialEq for Diagnostic {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Diagnostic {}

impl Hash for Diagnostic {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&render::render(self))
    }
}

/// Why a compilation or build failed: every diagnostic that it produced.
#[derive(Clone)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    pub(crate) fn new(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics }
    }

    /// The errors, and the warnings that came with them.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(vec![diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            write!(f, "{}{diagnostic}", if index == 0 { "" } else { "\n\n" })?;
        }
        Ok(())
    }
}

/// The same as `Display`, because `unwrap` and a `main` that returns `Result` print this form.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}

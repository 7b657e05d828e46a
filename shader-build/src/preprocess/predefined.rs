//! The macros that no `#define` in the shader made. Each is looked up when a shader first mentions
//! it.

use super::Include;
use super::cursor::Cursor;
use super::scan::{MacroState, Preprocessor, Step};
use super::token::{Kind, Token};
use crate::language::Stage;
use crate::source::names::Symbol;

/// The caller's defines, as a file of `#define` lines.
pub(super) fn defines_file(defines: &[(String, String)]) -> Include {
    let mut text = String::new();
    for (name, value) in defines {
        // Each define stays on one line. The space at its end keeps a final backslash from joining
        // it to the next.
        let line = ["#define ", name, " ", value, " "].concat();
        text.extend(line.chars().map(|it| if let '\n' | '\r' = it { ' ' } else { it }));
        text.push('\n');
    }
    Include::new("<defines>", &text)
}

impl Preprocessor<'_> {
    #[inline(always)]
    pub(super) fn macro_state(&mut self, symbol: Symbol) -> MacroState {
        match MacroState::of(symbol, self.macro_states.as_slice()) {
            MacroState::Unknown => self.look_up(symbol),
            state => state,
        }
    }

    fn look_up(&mut self, symbol: Symbol) -> MacroState {
        let state = if self.is_predefined(self.names.text(symbol)) {
            MacroState::Predefined
        } else {
            MacroState::Undefined
        };
        self.set_macro_state(symbol, state);
        state
    }

    pub(super) fn set_macro_state(&mut self, symbol: Symbol, state: MacroState) {
        if symbol.0 as usize >= self.macro_states.len() {
            self.macro_states.resize(2 * self.names.len(), MacroState::Unknown);
        }
        self.macro_states.as_mut_slice()[symbol.0 as usize] = state;
    }

    pub(super) fn is_predefined(&self, name: &str) -> bool {
        let es = self.version.es;
        let stage = match name.as_bytes() {
            b"__LINE__"
            | b"__FILE__"
            | b"__VERSION__"
            | b"VULKAN"
            | b"GL_FRAGMENT_PRECISION_HIGH" => return true,
            b"GL_ES" | b"GL_es_profile" => return es,
            b"GL_core_profile" => return !es && self.version.number >= 150,
            b"GL_VERTEX_SHADER" => Stage::Vertex,
            b"GL_TESSELLATION_CONTROL_SHADER" => Stage::TessellationControl,
            b"GL_TESSELLATION_EVALUATION_SHADER" => Stage::TessellationEvaluation,
            b"GL_GEOMETRY_SHADER" => Stage::Geometry,
            b"GL_FRAGMENT_SHADER" => Stage::Fragment,
            b"GL_COMPUTE_SHADER" => Stage::Compute,
            b"GL_TASK_SHADER_EXT" => Stage::Task,
            b"GL_MESH_SHADER_EXT" => Stage::Mesh,
            b"GL_RAY_GENERATION_SHADER_EXT" => Stage::RayGeneration,
            b"GL_INTERSECTION_SHADER_EXT" => Stage::Intersection,
            b"GL_ANY_HIT_SHADER_EXT" => Stage::AnyHit,
            b"GL_CLOSEST_HIT_SHADER_EXT" => Stage::ClosestHit,
            b"GL_MISS_SHADER_EXT" => Stage::Miss,
            b"GL_CALLABLE_SHADER_EXT" => Stage::Callable,
            [b'G', b'L', b'_', ..] => {
                return self.settings.extension(name).is_some_and(|e| e.exists_in(self.version));
            }
            _ => return false,
        };
        !es && self.stage == Some(stage)
    }

    /// What a predefined macro expands to.
    pub(super) fn predefined(&mut self, cursor: &Cursor<'_>, name: Token) -> Step<Token> {
        let text = match self.names.text(name.symbol) {
            "__LINE__" => {
                let shift =
                    cursor.renumbering.map_or(0, |index| self.sources.renumberings[index].shift);
                (i64::from(self.sources.outermost(name).line) + shift).max(0).to_string()
            }
            "__FILE__" => self.file_macro(cursor),
            "__VERSION__" => self.version.number.to_string(),
            "VULKAN" => "100".to_owned(),
            _ => "1".to_owned(),
        };
        let kind = if text.starts_with('"') { Kind::String } else { Kind::Number };
        self.charge(name, text.len())?;
        Ok(Token { kind, symbol: self.names.intern(&text), ..name })
    }

    /// The file's name as a string, or what the last `#line` gave in its place.
    pub(super) fn file_macro(&self, cursor: &Cursor<'_>) -> String {
        match cursor.renumbering {
            Some(index) => self.sources.renumberings[index].file.clone(),
            None => {
                quote(self.sources.file(Token { origin: cursor.origin, ..Token::START }).name())
            }
        }
    }
}

/// The string literal that stands for `text`.
pub(super) fn quote(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r")
    )
}

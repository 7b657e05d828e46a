//! Diagnostics in the JSON that Cargo prints for rustc's, which editors know how to show.

use std::path::Path;

use cargo_metadata::Package;
use serde_json::{Value, json};
use shader_build::__private::Checked;
use shader_build::{Diagnostic, SourceFiles};

/// The last record of a run.
pub fn finished(success: bool) -> Value {
    json!({ "reason": "build-finished", "success": success })
}

pub struct Writer<'a> {
    pub package: &'a Package,
    /// The workspace's folder, which file names start from.
    pub root: &'a Path,
    pub checked: &'a Checked,
}

impl Writer<'_> {
    pub fn record(&self, diagnostic: &Diagnostic) -> Value {
        let notes = diagnostic.notes().iter().map(|text| message("note", text, None));
        let helps = diagnostic.helps().iter().map(|text| message("help", text, None));
        let related = diagnostic.related_places().iter();
        let related = related.map(|it| message("note", it.message(), self.span(it)));
        let level = if diagnostic.is_error() { "error" } else { "warning" };
        let mut message = message(level, diagnostic.message(), self.span(diagnostic));
        message["$message_type"] = json!("diagnostic");
        message["children"] = notes.chain(helps).chain(related).collect();
        message["rendered"] = json!(format!("{diagnostic}\n\n"));
        let targets = &self.package.targets;
        let build_script = targets.iter().find(|target| target.is_custom_build());
        json!({
            "reason": "compiler-message",
            "package_id": self.package.id,
            "manifest_path": self.package.manifest_path,
            "target": build_script.or(targets.first()),
            "message": message,
        })
    }

    fn span(&self, diagnostic: &Diagnostic) -> Option<Value> {
        let name = diagnostic.file()?;
        let range = diagnostic.range()?;
        let path = self.checked.downloaded(name).unwrap_or_else(|| name.into());
        let text = SourceFiles::read(self.root.join(&path)).unwrap_or_default();
        let lines = lines(&text);
        let offset = |(line, column): (u32, u32)| {
            let before = lines.iter().take(line as usize - 1).map(|line| line.len());
            let characters = lines.get(line as usize - 1).into_iter().flat_map(|it| it.chars());
            before.chain(characters.take(column as usize - 1).map(char::len_utf8)).sum::<usize>()
        };
        let excerpt = |number: u32| {
            let line = lines.get(number as usize - 1)?.trim_end_matches(['\n', '\r']);
            let start = if number == range.start.0 { range.start.1 } else { 1 };
            let end =
                if number == range.end.0 { range.end.1 } else { line.chars().count() as u32 + 1 };
            Some(json!({ "text": line, "highlight_start": start, "highlight_end": end }))
        };
        Some(json!({
            "file_name": path.to_string_lossy(),
            "byte_start": offset(range.start),
            "byte_end": offset(range.end),
            "line_start": range.start.0,
            "line_end": range.end.0,
            "column_start": range.start.1,
            "column_end": range.end.1,
            "is_primary": true,
            "text": Value::from_iter((range.start.0..=range.end.0).filter_map(excerpt)),
            "label": null,
            "suggested_replacement": null,
            "suggestion_applicability": null,
            "expansion": null,
        }))
    }
}

fn message(level: &str, text: &str, span: Option<Value>) -> Value {
    json!({
        "message": text,
        "code": null,
        "level": level,
        "spans": Value::from_iter(span),
        "children": [],
        "rendered": null,
    })
}

/// Each line with its end, which is LF, CR or CRLF.
fn lines(mut text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    while let Some(end) = text.find(['\n', '\r']) {
        let (line, rest) = text.split_at(end + if text[end..].starts_with("\r\n") { 2 } else { 1 });
        lines.push(line);
        text = rest;
    }
    lines.push(text);
    lines
}

//! Interned identifiers. Symbols are dense, so a table keyed by name is a vector.

/// An interned identifier of one compilation.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Symbol(pub u32);

#[derive(Default)]
pub(crate) struct Names {
    texts: Vec<String>,
    symbols: std::collections::HashMap<String, Symbol>,
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Symbol {
        *self.symbols.entry(text.to_owned()).or_insert_with(|| {
            self.texts.push(text.to_owned());
            Symbol(self.texts.len() as u32 - 1)
        })
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.texts[symbol.0 as usize]
    }

    /// One more than the highest symbol.
    pub fn len(&self) -> usize {
        self.texts.len()
    }
}

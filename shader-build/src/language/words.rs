//! The shape that the tables of keywords and of opaque types share.

/// Defines an enum with one variant for each line, which gives the variant's spelling and its row.
macro_rules! words {
    (
        $(#[$attribute:meta])*
        enum $name:ident: $row_type:ty {
            $($variant:ident $spelling:literal => $row:expr,)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub(crate) enum $name {
            $($variant),*
        }

        #[allow(dead_code, reason = "not every table is listed or spelt out")]
        impl $name {
            /// In the order of the table.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// A match on bytes becomes a decision tree, which is quick even unoptimised.
            pub fn from_spelling(text: &str) -> Option<Self> {
                match text.as_bytes() {
                    $($spelling => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub fn spelling(self) -> &'static str {
                let bytes: &[u8] = match self {
                    $(Self::$variant => $spelling),*
                };
                str::from_utf8(bytes).expect("GLSL's words are ASCII")
            }

            pub const fn row(self) -> &'static $row_type {
                match self {
                    $(Self::$variant => &const { $row }),*
                }
            }
        }
    };
}

pub(super) use words;

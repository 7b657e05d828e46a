//! A list that takes no allocation for one or two items, as most lists of operands have.

use std::ops::Deref;

pub(crate) enum ShortList<T> {
    One([T; 1]),
    Two([T; 2]),
    Many(Vec<T>),
}

impl<T: Copy> ShortList<T> {
    pub fn push(&mut self, item: T) {
        *self = match *self {
            Self::One([first]) => Self::Two([first, item]),
            Self::Two([first, second]) => {
                let mut items = Vec::with_capacity(4);
                items.extend_from_slice(&[first, second, item]);
                Self::Many(items)
            }
            Self::Many(ref mut items) => return items.push(item),
        };
    }
}

impl<T> Deref for ShortList<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::One(items) => items,
            Self::Two(items) => items,
            Self::Many(items) => items,
        }
    }
}

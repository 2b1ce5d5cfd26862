//! Which words may stand for a *guard*: a value whose drop can be seen, such as what
//! `RefCell::borrow` returns.

use crate::bundle::tokens::{self, Cursor, Tokens};
use proc_macro2::TokenStream;
use std::collections::HashSet;

const IN_STD: [&str; 17] = [
    "BufWriter",
    "MutexGuard",
    "PeekMut",
    "Ref",
    "RefMut",
    "RwLockReadGuard",
    "RwLockWriteGuard",
    "borrow",
    "borrow_mut",
    "lock",
    "peek_mut",
    "try_borrow",
    "try_borrow_mut",
    "try_lock",
    "try_read",
    "try_write",
    "upgrade",
];

/// What is known of some code, by name.
#[derive(Debug)]
pub struct Guards {
    /// The types that are or hold a guard, and the functions that may return one.
    words: HashSet<String>,
    /// The macros that the code defines.
    pub macros: HashSet<String>,
}

impl Guards {
    pub fn of(code: TokenStream) -> Self {
        let mut words = HashSet::from(IN_STD.map(String::from));
        let mut macros = HashSet::new();
        let mut holders = vec![];
        tokens::walk(code, &mut |at| match at.word().as_deref() {
            Some("RwLock") => words.extend(["read", "write"].map(String::from)),
            Some("Drop") if (at + 1).is_word("for") => words.extend((at + 2).word()),
            Some("macro_rules") => macros.extend((at + 2).word()),
            Some("struct" | "enum" | "type" | "fn") => {
                holders.extend((at + 1).word().zip(held_by(at)))
            }
            _ => {}
        });
        while let Some(place) = holders
            .iter()
            .position(|(_, held)| held.iter().any(|word| words.contains(word)))
        {
            let (holder, _) = holders.swap_remove(place);
            words.insert(holder);
        }
        Self { words, macros }
    }

    /// Whether an expression may make a guard, outside its own blocks.
    pub fn are_in(&self, code: TokenStream) -> bool {
        Tokens::from(code).cursors().any(|at| match at.group() {
            Some(group) => !at.is_braces() && self.are_in(group.stream()),
            None => at.word().is_some_and(|word| self.words.contains(&word)),
        })
    }
}

/// The words in a type's definition, or in a function's return type.
fn held_by(keyword: Cursor) -> Option<Vec<String>> {
    let end = keyword.item_end();
    let code = if keyword.is_word("fn") {
        let arrow = keyword
            .until(end)
            .filter(|at| at.is_operator("->"))
            .last()?;
        arrow.code_until(end)
    } else {
        keyword.code_until(end + 1)
    };
    Some(tokens::identifiers(code))
}

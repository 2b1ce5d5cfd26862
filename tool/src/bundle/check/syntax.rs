//! A short table of syntax that the local compiler takes and a judge's may not. Clippy knows only
//! of `std`'s items.

use crate::bundle::tokens::{self, Cursor, Tokens};
use crate::engine::build::CompileError;
use crate::engine::text::{clip, visible};
use proc_macro2::{TokenStream, TokenTree};

/// In the prelude since Rust 1.80.
const NEW_IN_PRELUDE: [&str; 4] = ["align_of", "align_of_val", "size_of", "size_of_val"];

#[derive(Debug)]
struct Construct {
    name: &'static str,
    /// The minor version of Rust that brought it. With none, only a nightly compiler has it.
    since: Option<u32>,
    starts_at: fn(Cursor) -> bool,
}

const CONSTRUCTS: [Construct; 13] = [
    Construct {
        name: "`#![feature]`",
        since: None,
        starts_at: |at| is_attribute(at, "feature"),
    },
    Construct {
        name: "a C string literal",
        since: Some(77),
        starts_at: is_c_string,
    },
    Construct {
        name: "an inline `const` block",
        since: Some(79),
        starts_at: is_inline_const,
    },
    Construct {
        name: "a bound on an associated type",
        since: Some(79),
        starts_at: is_associated_bound,
    },
    Construct {
        name: "an exclusive range in a pattern",
        since: Some(80),
        starts_at: has_exclusive_range,
    },
    Construct {
        name: "`#[expect]`",
        since: Some(81),
        starts_at: |at| is_attribute(at, "expect"),
    },
    Construct {
        name: "`#[unsafe]`",
        since: Some(82),
        starts_at: |at| is_attribute(at, "unsafe"),
    },
    Construct {
        name: "`unsafe extern`",
        since: Some(82),
        starts_at: |at| {
            at.is_word("unsafe")
                && (at + 1).is_word("extern")
                && ((at + 2).is_braces() || (at + 3).is_braces())
        },
    },
    Construct {
        name: "`&raw`",
        since: Some(82),
        starts_at: |at| {
            at.is_punct("&") && (at + 1).is_word("raw") && (at + 2).is_among(&["const", "mut"])
        },
    },
    Construct {
        name: "`use<…>`",
        since: Some(82),
        starts_at: |at| at.is_word("use") && (at + 1).is_punct("<"),
    },
    Construct {
        name: "`cfg(true)` or `cfg(false)`",
        since: Some(88),
        starts_at: |at| at.is_word("cfg") && (at + 1).inside().first().is_among(&["true", "false"]),
    },
    Construct {
        name: "`_` as an array's length",
        since: Some(89),
        starts_at: |at| at.is_punct(";") && (at + 1).is_word("_") && (at + 2).is_outside(),
    },
    Construct {
        name: "an `if let` guard",
        since: Some(95),
        starts_at: is_if_let_guard,
    },
];

/// The first construct in `code`, the tokens of `text`, that Rust 1.`minor` does not have.
pub fn too_new(code: TokenStream, text: &str, minor: u32) -> Option<CompileError> {
    let lacking = Vec::from_iter(
        CONSTRUCTS
            .iter()
            .filter(|construct| construct.since.is_none_or(|since| since > minor)),
    );
    let describe = |at: Cursor| {
        let construct = lacking.iter().find(|construct| (construct.starts_at)(at))?;
        let compiler = construct
            .since
            .map_or("a nightly compiler".into(), |since| {
                format!("Rust 1.{since}")
            });
        Some(complaint(
            &format!("{} needs {compiler}", construct.name),
            at,
            text,
        ))
    };
    let found = tokens::find_all(code.clone(), describe).into_iter().next();
    found.or_else(|| (minor < 80).then(|| unimported(&code.into(), text))?)
}

/// An error in the manner of rustc's, with the code from `at` on.
pub fn complaint(message: &str, at: Cursor, text: &str) -> CompileError {
    let start = at.span().start();
    let line = text.lines().nth(start.line - 1).unwrap_or_default();
    let code = String::from_iter(line.chars().skip(start.column.saturating_sub(40)));
    CompileError(vec![format!(
        "error: {message}\n --> bundle/main.rs:{}\n  | {}\n",
        start.line,
        visible(clip(&code, 100))
    )])
}

fn is_attribute(at: Cursor, name: &str) -> bool {
    let brackets = if (at + 1).is_punct("!") {
        at + 2
    } else {
        at + 1
    };
    at.is_punct("#") && brackets.inside().first().is_word(name)
}

fn is_c_string(at: Cursor) -> bool {
    matches!(at.token(), Some(TokenTree::Literal(literal)) if literal.to_string().starts_with('c'))
}

/// `thread_local!` has always taken one as a static's value.
fn is_inline_const(at: Cursor) -> bool {
    let mut statement = (1..)
        .map(|steps| at - steps)
        .take_while(|at| !at.is_outside() && !at.is_punct(";"));
    at.is_word("const")
        && (at + 1).is_braces()
        && !statement.any(|at| at.is_word("static") && !at.is_lifetime())
}

fn is_associated_bound(at: Cursor) -> bool {
    let declares =
        (at - 2).is_word("impl") || (at - 3).is_among(&["enum", "fn", "struct", "trait", "type"]);
    let is_bounded = (at - 1).is_punct("<") && (at + 1).is_punct(":") && !at.precedes_colons();
    at.is_among(&["Item", "Output", "Target"]) && is_bounded && !declares
}

fn is_if_let_guard(at: Cursor) -> bool {
    let is_condition = at.is_word("let") && ((at - 1).is_word("if") || (at - 1).is_punct("&"));
    let end = || {
        at.seek(|at| at.is_punct("="))
            .seek(|at| at.is_braces() || at.is_operator("=>"))
    };
    is_condition && end().is_operator("=>")
}

/// Whether a `match`, a `matches!` or a `let` starts here that has one.
fn has_exclusive_range(at: Cursor) -> bool {
    let pattern_from =
        |start: Cursor| start.code_until(start.seek(|at| at.is_word("if") || at.is_operator("=>")));
    let patterns = if at.is_word("match") {
        let arms = at.item_end().inside();
        let is_arm = |&at: &Cursor| {
            let is_start = (at - 1).is_outside() || (at - 1).is_punct(",") || (at - 1).is_braces();
            is_start
                && at
                    .seek(|at| at.is_operator("=>") || at.is_punct(",") || at.is_braces())
                    .is_operator("=>")
        };
        arms.cursors().filter(is_arm).map(pattern_from).collect()
    } else if at.is_word("matches") && at.is_macro_call() {
        pattern_from((at + 2).inside().first().seek(|at| at.is_punct(",")))
    } else if at.is_word("let") {
        at.code_until(at.seek(|at| at.is_punct("=;")))
    } else {
        return false;
    };
    let is_bound = |at: Cursor| {
        at.word().is_some() || at.is_punct("-") || matches!(at.token(), Some(TokenTree::Literal(_)))
    };
    tokens::any(patterns, |at| at.is_operator("..") && is_bound(at + 2))
}

/// A call of `size_of` or its kin in a module that does not import it.
fn unimported(module: &Tokens, text: &str) -> Option<CompileError> {
    let mut submodules = module.cursors().filter(|at| at.is_module_body());
    if let Some(error) = submodules.find_map(|body| unimported(&body.inside(), text)) {
        return Some(error);
    }
    let own = TokenStream::from_iter(
        module
            .cursors()
            .filter(|at| !at.is_module_body())
            .filter_map(Cursor::token)
            .cloned(),
    );
    let is_call = |at: Cursor| at.precedes_colons() || (at + 1).group().is_some();
    let may_import = |at: Cursor| match at.is_among(&NEW_IN_PRELUDE) {
        true => !is_call(at) || (at - 1).is_word("fn"),
        false => at.is_punct("*") && (at - 3).is_among(&["mem", "super"]),
    };
    let describe = |at: Cursor| {
        let is_bare =
            at.is_among(&NEW_IN_PRELUDE) && !at.follows_colons() && !(at - 1).is_punct(".");
        let name = at.word().filter(|_| is_bare)?;
        Some(complaint(
            &format!("`{name}` without `use std::mem::{name};` needs Rust 1.80"),
            at,
            text,
        ))
    };
    let first = tokens::find_all(own.clone(), describe).into_iter().next();
    first.filter(|_| !tokens::any(own, may_import))
}

#[cfg(test)]
mod tests {
    use crate::bundle::tokens::lex;

    /// The oldest of the judges' versions that takes the code.
    fn oldest(code: &str) -> Option<u32> {
        (75..=97).find(|&minor| super::too_new(lex(code), code, minor).is_none())
    }

    #[test]
    fn newer_syntax_needs_its_version_and_its_look_alikes_do_not() {
        for (code, version) in [
            ("let s = c\"x\";", 77),
            ("let a = [const { Vec::new() }; 3];", 79),
            ("fn f(x: impl Iterator<Item: Copy>) {}", 79),
            ("match x { 0..10 => 1, _ => 2 }", 80),
            ("match x { A => {} (_, ..N) | (1, _) if y => 1 }", 80),
            ("matches!(x, -5..-1)", 80),
            ("if let 0..3 = x {}", 80),
            (
                "mod m { use std::mem::size_of; } fn f() { size_of::<u8>(); }",
                80,
            ),
            ("#[expect(unused)] fn f() {}", 81),
            ("#[unsafe(no_mangle)] fn f() {}", 82),
            ("unsafe extern \"C\" {}", 82),
            ("let p = &raw mut X;", 82),
            ("fn f() -> impl Sized + use<> {}", 82),
            ("#[cfg(false)] fn f() {}", 88),
            ("let a: [u8; _] = [1];", 89),
            ("match x { _ if let P { a } = y => 1 }", 95),
            ("match x { _ if a && let Some(b) = y => 1 }", 95),
            ("thread_local! { static A: u8 = const { 1 }; }", 75),
            ("fn f<Item: Copy>() {} impl<Item: Copy> T for Item {}", 75),
            (
                "match x { 0..=9 | 20.. => for i in 0..n {} [a, ..] if (0..n).contains(a) => 0..n, _ => v[..n] }",
                75,
            ),
            (
                "match x { A => if let Some(y) = z { 1 } else { 2 }, B => 3 }",
                75,
            ),
            (
                "matches!(v[0..n], [..] if (0..3).contains(a)); let r = 0..n; rep!(0..n => f());",
                75,
            ),
            ("use std::mem::*; fn f() { size_of::<u8>(); }", 75),
            ("fn f() { std::mem::size_of::<u8>(); a.size_of(); }", 75),
            ("unsafe extern \"C\" fn f() {} let a = &raw;", 75),
        ] {
            assert_eq!(oldest(code), Some(version), "{code}");
        }
        assert_eq!(oldest("#![feature(test)]"), None);
    }
}

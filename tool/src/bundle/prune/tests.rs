use super::tree::Tree;
use super::{Resolver, keep};
use crate::bundle::crates::{Crate, CrateId, Crates};
use crate::bundle::edits;
use crate::bundle::job::Conditions;
use crate::bundle::judges::Edition;
use crate::bundle::write::Writer;
use std::collections::BTreeSet;

/// What the names alone leave of the library `lib`, which may use the crate `leaf`.
fn pruned(solution: &str, library: &str) -> String {
    let (library, leaf) = library.split_once("// leaf").unwrap_or((library, ""));
    let krate = |name: &str, dependency: Option<(&str, usize)>| Crate {
        name: name.into(),
        deps: dependency
            .map(|(name, id)| (name.to_owned(), CrateId(id)))
            .into_iter()
            .collect(),
        ..Crate::default()
    };
    let crates = Crates(vec![
        krate("", Some(("lib", 1))),
        krate("lib", Some(("leaf", 2))),
        krate("leaf", None),
    ]);
    let conditions = Conditions {
        own: &[],
        here: &BTreeSet::from(["unix".into()]),
        there: &BTreeSet::from(["windows".into()]),
    };
    let tree = Tree::new(&crates, |id| {
        Ok(conditions.settle(edits::parse([solution, library, leaf][id.0])?))
    });
    let resolver = Resolver::new(&tree);
    Writer::new(&resolver, &keep(&resolver), Edition(2024), None)
        .write(solution)
        .unwrap()
        .text
        .replacen(solution, "", 1)
}

/// A solution, and a library in which every `KEPT` has to stay and every `GONE` has to go.
const FIXTURES: &[(&str, &str)] = &[
    (
        "use lib::*; fn main() { f() }",
        "pub mod map { use std::os::fd::AsRawFd as GONE; use std::os::fd::FromRawFd as KEPT_TRAIT; #[link(name = \"c\")] extern \"C\" { fn map(GONE: u8); } extern \"C\" { fn read(a: [u8; KEPT]); } pub fn f() { read(File::from_raw_fd(0)) } } pub use map::*;",
    ),
    (
        "fn main() { lib::a() }",
        "pub fn a() { b() } fn b() { KEPT } pub fn c() { GONE }",
    ),
    (
        "fn main() { lib::a::f() }",
        "pub mod a { pub fn f() { KEPT } } pub mod b { pub fn f() { GONE } }",
    ),
    (
        "use lib::*; fn main() { x.f; g() }",
        "pub fn f() { GONE } pub mod m { pub fn g() { KEPT } } pub use m::g;",
    ),
    (
        "use lib::*; fn main() { println!(\"{N:W$}\") }",
        "pub const N: u8 = KEPT; pub const W: u8 = KEPT; pub const M: u8 = GONE;",
    ),
    (
        "use lib::T; fn main() { t.len() }",
        "pub struct T; pub struct U; impl T { fn len() { KEPT } fn pop() { GONE } } impl U { fn len() { GONE } }",
    ),
    (
        "use lib::*; fn main() { outer!(T, len) }",
        "pub struct T; impl T { pub fn len() { KEPT } } #[macro_export] macro_rules! outer { ($v:expr, $m:ident) => { $crate::inner!($v, $m) } } #[macro_export] macro_rules! inner { ($v:expr, $m:ident) => { $v.$m(KEPT) } }",
    ),
    (
        "fn main() { lib::call!(one) }",
        "pub fn one() { KEPT } #[macro_export] macro_rules! call { (two) => { GONE }; ($f:ident) => { $crate::$f() } }",
    ),
    (
        "use lib::T;",
        "pub struct T; struct U; impl Drop for T { fn drop() { KEPT } } impl Drop for U { fn drop() { GONE } }",
    ),
    (
        "use lib::T;",
        "pub struct T; type A = T; impl Drop for A { fn drop() { KEPT } } fn unused() { impl Neg for T { fn neg() { KEPT } } } fn other() { struct L; impl Drop for L { fn drop() { GONE } } }",
    ),
    (
        "use lib::Bag; fn main() { Bag::new() }",
        "pub struct Bag<T>(T); struct Quiet(KEPT); impl Bag<Quiet> { pub fn new() { KEPT } }",
    ),
    (
        "use lib::T;",
        "pub struct T; struct U; impl From<T> for u8 { fn from() { KEPT } } impl From<U> for u8 { fn from() { GONE } }",
    ),
    (
        "use lib::Tr; fn main() { x.a() }",
        "pub trait Tr { fn a(); fn b(_: GONE); } struct Range; mod m { use std::ops::*; impl crate::Tr for Range<u8> { fn a() { KEPT } fn b() { GONE } } }",
    ),
    (
        "use lib::prelude::*; fn main() { x.a() }",
        "mod m { pub trait A { fn a() { KEPT } } pub trait B { fn b() { GONE } } } pub mod prelude { pub use crate::m::{A as _, B}; }",
    ),
    (
        "fn main() { lib::f(); x.a() }",
        "pub fn f() {} pub trait A { fn a() { GONE } }",
    ),
    (
        "use lib::*; fn main() { f() }",
        "macro_rules! forward { ($m:ident) => { pub use $m::*; } } forward!(leaf); // leaf\n pub fn f() { KEPT } pub fn g() { GONE }",
    ),
    (
        "fn main() { lib::f() }",
        "mod a { macro_rules! def { ($t:ident) => { pub trait $t { fn m() {} } } } def!(KEPT); } mod b { use crate::a::KEPT; pub fn f() { x.m() } } pub use b::f;",
    ),
    (
        "use lib::*; fn main() { mint::new() }",
        "macro_rules! def { ($n:ident, $v:expr) => { pub struct $n; } } def!(mint, KEPT); def!(other, GONE + main);",
    ),
    (
        "use lib::T;",
        "pub struct T; struct U; macro_rules! ops { ($t:ty, $x:expr) => { impl Neg for $t {} } } ops!(T, KEPT); ops!(U, GONE);",
    ),
    (
        "use lib::Tr; fn main() { x.a() }",
        "pub trait Tr { fn a(); fn b(_: KEPT); fn count(); } macro_rules! m { ($r:ident, $($t:ty)*) => { $(impl $r for $t { fn a() { KEPT } #[inline] fn b() { KEPT } } impl Iterator for $t { fn count() { KEPT } })* } } m!(Tr, u8);",
    ),
    (
        "fn main() { lib::m!(&'a u8) }",
        "#[macro_export] macro_rules! m { (&'a u8) => { KEPT }; (&'a i8) => { GONE }; ($t:ty) => {} }",
    ),
    (
        "use lib::G;",
        "pub struct G; struct H; fn f() { use crate::G as H; impl Drop for H { fn drop() { KEPT } } } fn g() { type H = G; impl Neg for H { fn neg() { KEPT } } }",
    ),
    (
        "use lib as _;",
        "mod m { #[global_allocator] static A: KEPT = 0; #[used] static B: KEPT = 0; #[inline] fn f() { GONE } const _: () = KEPT; }",
    ),
    (
        "fn main() { lib::f() }",
        "#[cfg(test)] pub fn f() { GONE } #[cfg(windows)] pub fn f() { KEPT } #[cfg(feature = \"x\")] pub fn f() { GONE } macro_rules! t { () => { #[cfg(test)] mod t { GONE } } } t!();",
    ),
    ("use lib::a::Tr;", "pub mod a { pub trait Tr {} macro_rules! m { ($($t:ty),*) => { $(impl Tr for $t { KEPT })* } } m!(u8, u16); }
 mod b { struct U; macro_rules! m { ($t:ty, $u:ty) => { impl crate::a::Tr for $t { GONE } } } m!(U, u8); }
 mod c { macro_rules! def { ($x:expr => $t:ident) => { struct $t; impl crate::a::Tr for $t { GONE } } } def!(1 => V); }"),
("use lib::*; fn main() { f() }", "macro_rules! forward { ($($m:ident,)*) => { $(pub use $m::{self, *};)* } } forward!(leaf,); pub fn f() { KEPT } // leaf\n pub fn g() { GONE }"),
("use lib::W; fn main() { write!(w) }", "pub struct W; impl W { pub fn write_fmt() { KEPT } pub fn write_str() { GONE } }"),
("fn main() { lib::f() }", "pub fn f() { #[cfg(test)] let a = if b { GONE } else { GONE }; KEPT; #[cfg(LOCAL)] { GONE } #[cfg(doc)] g!(GONE); KEPT; match x { #[cfg(doc)] A => {}, B => KEPT } }"),
("fn main() { let lib = 1; }", "#[used] static A: GONE = 0;"),
];

#[test]
fn what_may_be_meant_stays_and_the_rest_goes() {
    for (solution, library) in FIXTURES {
        let text = pruned(solution, library);
        let count = |text: &str| text.matches("KEPT").count();
        assert!(
            count(&text) == count(library) && !text.contains("GONE"),
            "{solution}\n{library}\n{text}"
        );
    }
}

#[test]
fn paths_follow_their_crate() {
    for (code, rewritten) in [
        (
            "pub(crate) fn g() {} pub fn f() { crate::g() }",
            "pub(self)fn g(){}pub fn f(){self::g()}",
        ),
        (
            "pub mod f { pub mod f { pub(crate) fn f() {} } }",
            "pub(in super::super)fn f",
        ),
        ("pub fn f() { ::leaf::g(); }", "{crate::_leaf::g();}"),
        (
            "use leaf::{self}; pub fn f() { leaf::g() }",
            "use crate::_leaf as leaf;",
        ),
        (
            "pub fn f() { mod m { fn h() { leaf::g(); crate::f() } } }",
            "crate::_lib::f()} use crate::_leaf as leaf;}",
        ),
        (
            "#[macro_export] macro_rules! f { () => { $crate::g() } }",
            "$crate::_lib::g()",
        ),
    ] {
        let text = pruned("use lib::f;", &format!("{code} // leaf\n pub fn g() {{}}"));
        assert!(text.contains(rewritten), "{code}\n{text}");
    }
}

//! A bundle does what the original does, also where no sample looks.

use crate::sandbox::{Output, Sandbox, in_halves};
use fastrand::Rng;

/// A solution `a` on a library `lib`, each at its edition. Only a run with an argument, which
/// `bundle` never makes, gets to `body`.
pub fn workspace([own, theirs]: [u16; 2], library: &str, items: &str, body: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", format!("[package]\nname = \"mine\"\nedition = \"{own}\"\n[dependencies]\nlib = {{ path = \"lib\" }}\n"));
    sandbox
        .write(
            "lib/Cargo.toml",
            format!("[package]\nname = \"lib\"\nedition = \"{theirs}\"\n"),
        )
        .write("lib/src/lib.rs", library);
    sandbox
        .write(
            "src/bin/a.rs",
            format!("{items}\nfn main() {{ if std::env::args().len() > 1 {{ {body} }} }}\n"),
        )
        .case("a/1", "", "");
    sandbox
}

/// Bundles, and checks that bare rustc makes of the result a program that prints the same.
#[track_caller]
pub fn same(sandbox: &Sandbox, judge: &str) -> Output {
    let sources = sandbox.read("lib/src/lib.rs") + &sandbox.read("src/bin/a.rs");
    let bundled = sandbox.kyopro(&format!("bundle a --judge {judge} -o out.rs"));
    assert!(bundled.code == Some(0), "{sources}\n{}", bundled.stderr);
    let edition = &bundled.stderr.split_once("compiled at edition ").unwrap().1[..4];
    let run = |path| Output::of(&mut sandbox.command(sandbox.root.join(path), "go"));
    let original = run("target/kyopro/a");
    assert!(
        original.code == Some(0) && !original.stdout.is_empty(),
        "{sources}\n{}",
        original.all()
    );
    // `scripts/platforms` names the judges' own compilers, as in `JUDGE_RUSTC_cses`.
    let rustc = std::env::var(format!("JUDGE_RUSTC_{judge}")).unwrap_or("rustc".into());
    let flags = format!("--edition {edition} -Awarnings -Cdebug-assertions=off out.rs");
    Output::of(&mut sandbox.command(rustc, &flags)).exits(0);
    assert_eq!(
        run("out").all(),
        original.all(),
        "{sources}\n{}",
        sandbox.read("out.rs")
    );
    bundled
}

/// Ways for one thing to stand in for another. Each has a library's module and an expression
/// on it, where `§` is the module's name and each `¤` a random number.
const PIECES: &[(&str, &str)] = &[
    ("pub struct W(pub Vec<u8>); impl std::ops::Deref for W { type Target = Vec<u8>; fn deref(&self) -> &Vec<u8> { &self.0 } } impl W { pub fn len(&self) -> usize { ¤ } }
      #[macro_export] macro_rules! outer_§ { ($v:expr, $m:ident) => { $crate::inner_§!($v, $m) } } #[macro_export] macro_rules! inner_§ { ($v:expr, $m:ident) => { $v.$m() } }",
     "lib::outer_§!(W(vec![]), len)"),
    ("pub struct W(pub Vec<u8>); impl std::ops::Deref for W { type Target = Vec<u8>; fn deref(&self) -> &Vec<u8> { &self.0 } } impl W { pub(crate) fn len(&self) -> usize { ¤ } pub fn own(&self) -> usize { self.len() } }",
     "(W(vec![]).len(), W(vec![]).own())"),
    ("#[macro_export] macro_rules! modulus_§ { () => { ¤ } } pub mod p { macro_rules! modulus_§ { () => { ¤ } } pub fn get() -> u32 { modulus_§!() } } pub fn get() -> u32 { modulus_§!() }",
     "(p::get(), get(), lib::modulus_§!())"),
    ("pub(crate) fn drop(x: u32) -> u32 { x + ¤ } pub fn used() -> u32 { drop(1) }", "(drop(1), used())"),
    ("pub trait Ext: Sized { fn len(self) -> usize { ¤ } } impl Ext for Vec<u8> {}", "vec![1u8].len()"),
    ("mod hidden { pub trait Ext: Sized { fn len(self) -> usize { ¤ } } impl Ext for Vec<u16> {} } pub use self::hidden::Ext as _;", "vec![1u16].len()"),
    ("pub trait T { fn f(&self) -> u32 { ¤ } fn g(&self) -> u32 { self.f() } } pub struct A; impl T for A { fn f(&self) -> u32 { ¤ } } impl A { pub fn g(&self) -> u32 { ¤ } }", "(A.g(), T::g(&A))"),
    ("pub struct G(pub u32); #[allow(non_local_definitions)] fn never() { impl Drop for G { fn drop(&mut self) { println!(\"¤\") } } }", "G(1).0"),
    ("pub struct G(pub u32); type Other = G; macro_rules! noisy { ($t:ty) => { impl Drop for $t { fn drop(&mut self) { println!(\"¤\") } } } } noisy!(Other);", "G(1).0"),
    ("pub struct Bag<T>(T); pub struct Quiet; pub trait New { fn new() -> u32 { ¤ } } impl New for Bag<u8> {} impl Bag<Quiet> { pub fn new() -> u32 { ¤ } }", "Bag::new()"),
    ("mod a { pub fn f() -> u32 { ¤ } } mod b { pub fn f() -> u32 { ¤ } } pub use self::a::*; macro_rules! pick { ($m:ident) => { pub use self::$m::f; } } pick!(b);", "f()"),
    ("mod a { pub const LIMIT: u32 = ¤; } pub use self::a::*; macro_rules! def { ($t:ty, $n:ident) => { pub const $n: $t = ¤; } } def!(u32, LIMIT);", "match 0 { LIMIT => 0, _ => LIMIT }"),
    ("mod a { macro_rules! def { ($s:ident, $t:ident) => { pub struct $s; pub trait $t { fn m(&self) -> u32 { ¤ } } impl $t for $s {} } } def!(S, T); } mod b { use super::a::{S, T}; pub fn f() -> u32 { S.m() } } pub use self::b::f as g;", "g()"),
    ("pub struct C; impl Iterator for C { type Item = u8; fn next(&mut self) -> Option<u8> { None } fn count(self) -> usize { ¤ } fn nth(&mut self, _: usize) -> Option<u8> { Some(7) } }", "(C.count(), C.skip(1).next())"),
    ("pub fn f() -> Vec<u32> { vec![¤] } pub fn g() -> String { stringify!(¤).into() }", "(f(), g())"),
    ("pub struct L(Vec<u32>); impl L { pub fn new() -> L { L(vec![¤]) } pub fn size(&self) -> impl Fn() -> usize { let n = self.0.len(); move || n } }", "{ let size = L::new().size(); size() }"),
    ("pub trait Size { fn size(&self) -> usize; } impl Size for u32 { fn size(&self) -> usize { ¤ } } impl<'a> Size for &'a u32 { fn size(&self) -> usize { ¤ } } pub fn f() -> usize { let b: Box<[u32]> = Box::new([1]); b.into_iter().map(|x| Size::size(&x)).sum::<usize>() + [1u32].into_iter().map(|x| Size::size(&x)).sum::<usize>() }", "f()"),
    ("macro_rules! kind { ($e:expr) => { ¤ }; (const $b:block) => { ¤ } } pub fn f() -> u32 { kind!(1) } pub fn r#gen() -> u32 { ¤ }", "(f(), r#gen())"),
    ("pub fn f() -> u32 { let m = std::cell::RefCell::new(vec![¤]); let n = if let Some(&v) = m.borrow().get(5) { v } else { m.try_borrow_mut().map_or(0, |m| m[0]) }; n }", "f()"),
    ("pub fn unused() -> u32 { helper() } fn helper() -> u32 { ¤ } pub struct P; impl P { pub fn min(self) -> u32 { helper() } pub fn abs(self) -> u32 { ¤ } }", "(P.abs(), 3.min(4))"),
    ("pub trait T { fn f(&self) -> u32; fn g(&self) -> u32 { ¤ } } fn helper() -> u32 { ¤ } macro_rules! def { ($n:ident, $e:expr) => { pub struct $n; impl T for $n { fn f(&self) -> u32 { $e } fn g(&self) -> u32 { ¤ } } } } def!(A, ¤); def!(B, helper());", "A.f()"),
    ("pub struct A; pub struct B; impl A { fn own(&self) -> u32 { ¤ } } impl B { fn own(&self) -> u32 { ¤ } } macro_rules! get { ($($t:ty),*) => { $(impl $t { pub fn get(&self) -> u32 { self.own() } })* } } get!(A, B);", "(A.get(), std::mem::size_of::<B>())"),
    ("use std::cmp::Ordering; #[derive(Debug, Eq)] pub struct K(pub u32); fn key(k: &K) -> u32 { k.0 ^ ¤ } fn other(k: &K) -> u32 { k.0 ^ ¤ } impl Ord for K { fn cmp(&self, o: &K) -> Ordering { (self.0 + 0 * key(self)).cmp(&o.0) } }
      impl PartialOrd for K { fn partial_cmp(&self, o: &K) -> Option<Ordering> { (self.0 + 0 * other(self)).partial_cmp(&o.0) } } impl PartialEq for K { fn eq(&self, o: &K) -> bool { key(self) == key(o) } fn ne(&self, o: &K) -> bool { other(self) != other(o) } }",
     "(K(1).max(K(2)), std::cmp::min(K(3), K(2)), vec![K(1)] == vec![K(2)])"),
    ("fn a() -> u32 { 7 } fn b() -> u32 { 7 } fn c() -> u32 { 7 } pub fn f() -> u32 { ¤ + if cfg!(windows) { a() } else if cfg!(ONLINE_JUDGE) { b() } else { c() } }", "f()"),
    ("pub struct U; pub struct W; impl U { pub fn f(&self) -> u32 { 7 } } impl W { pub fn f(&self) -> u32 { 7 } } #[cfg(windows)] pub fn make() -> W { W } #[cfg(not(windows))] pub fn make() -> U { U }", "make().f()"),
    ("pub struct W(pub String); impl std::fmt::Write for W { fn write_str(&mut self, s: &str) -> std::fmt::Result { self.0 += s; Ok(()) } } impl W { pub fn write_fmt(&mut self, _: std::fmt::Arguments) -> std::fmt::Result { self.0 += \"¤\"; Ok(()) } }",
     "{ use std::fmt::Write; let mut w = W(String::new()); write!(w, \"x\").unwrap(); w.0 }"),
    ("pub struct I; impl I { fn inner(&self) -> u32 { ¤ } pub fn used(&self) -> u32 { ¤ } pub const fn zero() -> u32 { I::one() - 1 } const fn one() -> u32 { 1 } } pub fn max(i: I) -> impl Iterator<Item = u32> { 0..i.inner() }", "{ let max = I.used(); max }"),
    ("pub struct A; pub struct U; impl A { pub fn len(&self) -> U { U } } fn helper() -> u16 { ¤ } impl From<U> for u16 { fn from(_: U) -> u16 { helper() } } macro_rules! into { ($t:ty) => { impl From<U> for $t { fn from(_: U) -> $t { ¤ } } } } into!(u32);", "(std::mem::size_of::<A>(), \"x\".len())"),
];

/// A library of some pieces in nested modules, each reached by another kind of import.
fn generated(rng: &mut Rng) -> Sandbox {
    let editions = [
        [2021, 2024][rng.usize(..2)],
        [2018, 2021, 2024][rng.usize(..3)],
    ];
    // The solution's own macros must not reach into the library.
    let mut items = String::from(
        ["", "macro_rules! stringify { ($x:expr) => { \"mine\" } }\n"][rng.usize(..2)],
    );
    let (mut library, mut body) = (String::new(), String::new());
    for number in 0..8 {
        let (module, call) = PIECES[rng.usize(..PIECES.len())];
        // These cannot be moved to the other edition, and get a warning or a refusal.
        if module.contains("try_borrow_mut") && editions[1] < 2024
            || module.contains("b.into_iter") && editions[1] == 2024
            || module.contains("size(&self) -> impl") && editions[1] == 2024
        {
            continue;
        }
        let name = format!("m{number}");
        let module: String = module
            .replace('§', &name)
            .chars()
            .map(|c| {
                if c == '¤' {
                    rng.u32(10..1000).to_string()
                } else {
                    c.into()
                }
            })
            .collect();
        library += &match rng.usize(..4) {
            0 => format!("pub mod {name} {{ {module} }}\n"),
            1 => format!(
                "mod outer_of_{name} {{ pub mod inner {{ {module} }} }} pub use outer_of_{name}::inner as {name};\n"
            ),
            2 => format!(
                "mod real_{name} {{ {module} }} pub mod {name} {{ pub use crate::real_{name}::*; }}\n"
            ),
            _ => format!(
                "mod real_{name} {{ {module} }} pub mod {name} {{ macro_rules! all {{ ($m:ident) => {{ pub use crate::$m::*; }} }} all!(real_{name}); }}\n"
            ),
        };
        let run = format!(
            "use lib::{name}::*; pub fn run() {{ println!(\"{{:?}}\", {}); }}",
            call.replace('§', &name)
        );
        match rng.usize(..4) {
            0 => body += &format!("{{ {run} run(); }}\n"),
            1 => items += &format!("mod unused_{name} {{ {run} }}\n"),
            _ => {
                items += &format!("mod {name} {{ {run} }}\n");
                body += &format!("{name}::run();\n");
            }
        }
    }
    workspace(editions, &library, &items, &(body + "println!(\"end\");"))
}

fn compare_generated(seeds: std::ops::Range<u64>) {
    in_halves(&Vec::from_iter(seeds), |seeds| {
        let compare = |&seed: &u64| {
            let mut rng = Rng::with_seed(seed);
            same(
                &generated(&mut rng),
                ["atcoder", "codeforces", "kattis", "cses"][rng.usize(..4)],
            );
        };
        seeds.iter().map(compare).collect()
    });
}

#[test]
fn generated_libraries_behave_as_their_bundles_do() {
    compare_generated(0..4);
}

#[test]
#[ignore = "takes several minutes"]
fn many_more_generated_libraries_do() {
    compare_generated(4..300);
}

#[test]
fn edition_2024_keeps_its_temporaries_at_2021_or_the_place_is_named() {
    let library = "use std::{cell::RefCell, collections::HashMap};
pub fn memo(m: &RefCell<HashMap<u8, u8>>, n: u8) -> u8 { if let Some(&v) = m.borrow().get(&n) { v } else { m.borrow_mut().insert(n, 1); 1 } }
pub fn tail(m: &RefCell<HashMap<u8, u8>>) -> usize { ({ m.borrow().len() }) + { m.borrow_mut().clear(); 0 } }
pub fn skip(m: &RefCell<HashMap<u8, u8>>) { for n in 0..2 { if let Some(_) = m.borrow().get(&n) { continue } else { return } } }";
    let body = "let m = Default::default(); println!(\"{} {}\", lib::memo(&m, 1), lib::tail(&m));";
    same(&workspace([2024, 2024], library, "", body), "kattis").lacks("warning");
    let sandbox = workspace([2024, 2024], library, "", &format!("{body} lib::skip(&m);"));
    same(&sandbox, "kattis").has(
        "lib/src/lib.rs:4 was written for edition 2024, and may do something else at edition 2021",
    );
}

#[test]
fn the_codes_own_edition_is_preferred_and_another_is_reached_by_migration() {
    let library = "pub struct L<'a, T>(pub &'a [T]); impl<'a, T> L<'a, T> { pub fn iter(&self) -> impl Iterator<Item = &'a T> { self.0.iter() } }";
    let body = "static mut N: Vec<u8> = vec![]; let gen = lib::L(&[1, 2]).iter(); unsafe { N.push(1) } println!(\"{}\", gen.count());";
    let sandbox = workspace([2021, 2021], library, "", body);
    same(&sandbox, "codeforces").has("select Rust 2021");
    assert!(
        sandbox
            .read("out.rs")
            .starts_with(&sandbox.read("src/bin/a.rs"))
    );
    same(&sandbox, "atcoder")
        .has("at edition 2024")
        .lacks("select");
    let old = "mod a { pub fn f() -> u8 { 1 } } pub mod b { use a::f; pub trait T { fn g(u8) -> u8 { f() + ::a::f() } } impl T for u8 {} }";
    same(
        &workspace(
            [2024, 2015],
            old,
            "use lib::b::T;",
            "println!(\"{}\", u8::g(0));",
        ),
        "codeforces",
    )
    .has("select Rust 2024");
}

#[test]
fn names_that_would_meet_are_kept_apart_or_both_places_are_named() {
    let library = "pub const M: u32 = 1; #[macro_export] macro_rules! m { () => { crate::M } } pub fn f() -> u32 { m!() } pub fn g() -> u32 { 3 }";
    same(
        &workspace(
            [2024, 2024],
            library,
            "const M: u32 = 2; mod _lib {}",
            "println!(\"{} {}\", lib::m!(), lib::g());",
        ),
        "cses",
    );
    let sandbox = workspace(
        [2024, 2024],
        library,
        "const M: u32 = 2;",
        "println!(\"{} {}\", lib::m!(), lib::f());",
    );
    sandbox
        .kyopro("bundle a --judge cses")
        .exits(2)
        .has("`crate::M` means one thing in src/bin/a.rs and another in lib/src/lib.rs");
}

#[test]
fn a_difference_beyond_the_samples_stops_the_bundle_and_chance_does_not() {
    let sandbox = Sandbox::with_crates();
    sandbox.edit(
        "Cargo.toml",
        "[dependencies]",
        "[features]\ndefault = [\"local\"]\nlocal = []\n[dependencies]",
    );
    sandbox.write(
        "src/lib.rs",
        "pub fn here() -> bool { cfg!(feature = \"local\") }",
    );
    sandbox.solution("a", "proconio::input! { n: u8 } println!(\"{}\", if n == 2 && solutions::here() { \"y\" } else { \"x\" });").case("a/1", "1", "x").case("a/2", "3", "x");
    let refused = sandbox
        .kyopro("bundle a --judge atcoder")
        .exits(1)
        .has("bundled a (seed")
        .has("not the same program")
        .has("(`local`) are off in the bundle");
    assert_eq!(refused.stdout, "");
    sandbox.solution("a", "proconio::input! { n: u8 } if n % 2 == 1 { println!(\"x\") } else { println!(\"{:?}\", std::collections::HashSet::<u8>::from_iter(0..n + 9)) }");
    sandbox
        .kyopro("bundle a --judge atcoder")
        .exits(0)
        .has("varies from run to run");
    sandbox.solution("a", "proconio::input! { n: u8 } dbg!(n); println!(\"x\");");
    sandbox
        .kyopro("bundle a --judge atcoder")
        .exits(0)
        .has("the same output as the original on 48 derived inputs")
        .has("`dbg!` is left at src/bin/a.rs:3");
}

#[test]
fn a_crate_may_be_nothing_but_a_macros_imports() {
    let library = "macro_rules! forward { ($($m:ident),*) => { $(pub use $m::{self, *};)* } } forward!(leaf);";
    let sandbox = workspace(
        [2024, 2021],
        library,
        "",
        "println!(\"{}\", lib::f() + lib::leaf::f());",
    );
    sandbox.edit(
        "lib/Cargo.toml",
        "[package]",
        "[dependencies]\nleaf = { path = \"../leaf\" }\n[package]",
    );
    sandbox.write(
        "leaf/Cargo.toml",
        "[package]\nname = \"leaf\"\nedition = \"2021\"\n",
    );
    sandbox.write(
        "leaf/src/lib.rs",
        "pub fn f() -> u8 { 1 } pub fn unused_one() {}",
    );
    same(&sandbox, "codeforces").has("with leaf inlined");
    assert!(!sandbox.read("out.rs").contains("unused_one"));
}

#[test]
fn what_the_lints_pass_over_on_the_way_up_is_named() {
    let library = "pub fn f(m: &std::cell::RefCell<Vec<u8>>) -> bool { if let Some(_) = m.borrow().get(3) { true } else { m.try_borrow_mut().is_ok() } }
#[macro_export] macro_rules! count { () => { [1].into_iter().count() } }";
    let sandbox = workspace(
        [2024, 2018],
        library,
        "",
        "lib::f(&Default::default()); lib::count!();",
    );
    let output = sandbox.kyopro("bundle a --judge atcoder").exits(0);
    output
        .has("lib.rs:1 was written for edition 2018")
        .has("lib.rs:2 was written for edition 2018");
}

//! `kyopro bundle`.

use crate::sandbox::{ECHO, Output, Sandbox};

/// Checks that the solution passes as it is, and then that its bundle does.
fn bundle(sandbox: &Sandbox, arguments: &str) -> Output {
    sandbox.kyopro("test a").exits(0);
    sandbox
        .kyopro(&format!("bundle a {arguments}"))
        .exits(0)
        .has("1 sample passed")
        .lacks("may do something else")
}

fn with_source(source: &str, input: &str, output: &str) -> Sandbox {
    let sandbox = Sandbox::with_crates();
    sandbox
        .write("src/bin/a.rs", source)
        .case("a/1", input, output);
    sandbox
}

fn with_crates(sandbox: &Sandbox, crates: &str) {
    sandbox.edit(
        "Cargo.toml",
        "[dependencies]\n",
        &format!("[dependencies]\n{crates}\n"),
    );
}

#[test]
fn a_judge_that_has_the_crates_gets_the_file_byte_for_byte() {
    let sandbox = Sandbox::with_crates();
    let source = "\u{feff}#[proconio::fastout]\r\nfn main() {\r\n    println!(\"1\");\r\n}";
    sandbox.write("src/bin/a.rs", source).case("a/1", "", "1");
    assert_eq!(bundle(&sandbox, "--judge atcoder").stdout, source);
    assert_eq!(bundle(&sandbox, "--judge yukicoder").stdout, source);
    let rewritten = bundle(&sandbox, "--judge kattis").stdout;
    assert!(
        rewritten.contains("BufWriter") && !rewritten.contains("proconio::"),
        "{rewritten}"
    );
}

#[test]
fn proconio_alone_adds_at_most_12_kb() {
    let source =
        "use proconio::{fastout, input, marker::{Bytes, Chars, Usize1}};\n#[fastout]\nfn main() {
        input! { n: usize, edges: [(Usize1, Usize1); n], s: Chars, t: Bytes }
        if n == 1 { println!(\"{:?} {} {}\", edges[0].1, s[0], t[0]); return; }\n}\n";
    let size = bundle(
        &with_source(source, "1 1 2 x y", "1 x 121"),
        "--judge codeforces",
    )
    .stdout
    .len();
    assert!(size - source.len() <= 12_000, "{size}");
}

const TWELVE_ADAPTORS: &str = r#"
use itertools::Itertools;
use proconio::{fastout, input};

#[fastout]
fn main() {
    input! { n: u32 }
    let v = || 0..n;
    let lengths = [
        v().permutations(2).count(),
        v().combinations(2).count(),
        v().tuple_windows::<(_, _)>().count(),
        v().cartesian_product(v()).count(),
        [v(), v()].into_iter().multi_cartesian_product().count(),
        v().sorted().count(),
        v().dedup().count(),
        v().dedup_with_count().count(),
        v().unique().count(),
        v().chunk_by(|x| x % 2).into_iter().count(),
        v().zip_eq(v()).count(),
        v().tuples::<(_, _)>().count(),
    ];
    println!("{}", lengths.iter().join(" "));
}
"#;

#[test]
fn twelve_adaptors_fit_codeforces_with_all_their_methods() {
    let sandbox = with_source(TWELVE_ADAPTORS, "3", "6 3 2 9 9 3 3 3 3 3 3 1");
    bundle(&sandbox, "--judge codeforces")
        .has("fn try_nth")
        .lacks("warning:");
}

#[test]
fn crates_are_found_however_they_are_imported() {
    let source = r#"
        #[macro_use]
        extern crate itertools as it;
        use proconio::{self, fastout as fast};
        mod glob {
            use itertools::*;
            pub fn sorted_text(v: Vec<u32>) -> String { v.into_iter().sorted().join("") }
            pub mod deeper {
                use super::*;
                pub fn pairs() -> usize { iproduct!(0..2, 0..3).unique().count() }
            }
        }
        mod aliases {
            use {itertools::{self as tools, Itertools as _}, proconio::marker::Usize1 as One};
            pub fn read() -> usize {
                proconio::input! { x: One }
                tools::max([x, 0].into_iter().dedup()).unwrap()
            }
        }
        mod paths {
            pub fn total() -> u32 {
                use ::itertools::Either::{self, Left};
                let side: Either<u32, u32> = Left(izip!([1], [2], [3]).map(|(a, b, c)| a + b + c).sum());
                itertools::Itertools::sum1::<u32>(side.left().into_iter()).unwrap()
            }
        }
        #[fast]
        fn main() {
            let mut source = proconio::source::once::OnceSource::from("2 9 8");
            ::proconio::input! { from &mut source, v: [u32] }
            print!("{} {} ", glob::sorted_text(v), glob::deeper::pairs());
            println!("{} {} {}", aliases::read(), paths::total(), it::repeat_n(0, 4).len());
        }"#;
    let sandbox = with_source(source, "5", "89 6 4 6 4");
    for judge in ["codeforces", "kattis", "yukicoder"] {
        bundle(&sandbox, &format!("--judge {judge}"));
    }
}

#[test]
fn the_users_library_is_inlined_for_every_judge() {
    let source = "use solutions::{chmax, prelude::*};\n#[path = \"../shared.rs\"]\nmod shared;
        fn main() { let mut best = shared::ZERO; chmax!(best, Grid::read().area().double()); println!(\"{best} {}\", show(&[1, 2])); }";
    let sandbox = with_source(source, "2 3", "12 1,2");
    let library = r#"
        pub mod grid;
        pub mod prelude { pub use crate::{grid::{Grid, number::Double as _}, show}; }
        #[macro_export]
        macro_rules! chmax { ($a:expr, $b:expr) => { $a = $crate::larger!($a, $b) }; }
        #[macro_export]
        macro_rules! larger { ($a:expr, $b:expr) => { $crate::grid::number::max($a, $b) }; }
        const COMMA: &str = ",";
        pub fn show(v: &[u32]) -> String { use itertools::Itertools; v.iter().join(&format!("{COMMA}")) }
        pub fn never_called() {}
        #[cfg(test)]
        mod tests { use not_a_crate::*; }"#;
    let grid = "pub mod number;\npub struct Grid(u32, u32);\nimpl Grid {
        pub fn read() -> Self { proconio::input! { h: u32, w: u32 } Self(h, w) }
        pub fn area(&self) -> u32 { self.0 * self.1 }
        pub fn never_called(&self) {} }";
    let number = "pub fn max(a: u32, b: u32) -> u32 { a.max(b) }\npub trait Double { fn double(self) -> Self; }
        macro_rules! doubles { ($($t:ty),*) => { $(impl Double for $t { fn double(self) -> Self { self * 2 } })* } }\ndoubles!(u32, u64);";
    sandbox
        .write("src/lib.rs", library)
        .write("src/grid.rs", grid)
        .write("src/grid/number.rs", number);
    sandbox.write(
        "src/shared.rs",
        "// Shared between solutions.\npub const ZERO: u32 = 0;\n",
    );
    let text = bundle(&sandbox, "--judge atcoder")
        .has("with solutions inlined")
        .lacks("never_called")
        .stdout;
    assert!(text.contains("// Shared between solutions.") && text.contains("fn area"));
    bundle(&sandbox, "--judge codeforces")
        .has("itertools, proconio, solutions inlined")
        .lacks("never_called");
}

#[test]
fn a_template_full_of_globs_and_attributes_bundles() {
    let globs = [
        "collections",
        "cmp",
        "io",
        "ops",
        "mem",
        "iter",
        "array",
        "fmt",
        "cell",
        "rc",
        "time",
        "hash",
    ];
    let source = globs.map(|module| format!("use std::{module}::*;\n")).concat()
+ "use {itertools::*, proconio::marker::*, solutions::prelude::*};
        #[fastout]\nfn main() {\n#![allow(non_snake_case)]\ninput! { S: Chars } println!(\"{}\", S.iter().rev().join(\"\")); }";
    let sandbox = with_source(&source, "ab", "ba");
    sandbox.write(
        "src/lib.rs",
        "mod local;\npub mod prelude { pub use proconio::{fastout, input}; }",
    );
    sandbox.write(
        "src/local.rs",
        "#![cfg(feature = \"local\")]\nimpl nowhere::Trait for u32 {}",
    );
    for judge in ["atcoder", "codeforces"] {
        bundle(&sandbox, &format!("--judge {judge}"));
    }
}

#[test]
fn a_library_may_pass_on_whole_crates_globs_and_attributes() {
    let source = "use solutions::{itertools::Itertools, sets::BTreeSet};
        fn main() { println!(\"{}\", BTreeSet::from([solutions::numbers::two(), solutions::ONE]).iter().join(\" \")); }";
    let library = r#"
        pub use itertools;
        pub mod sets { pub use std::collections::*; }
        pub mod numbers { mod constant { pub fn two() -> u32 { 2 } } pub use constant::*; }
        #[macro_export]
        macro_rules! constant {
            (#[cfg $when:tt] #[cfg_attr $extra:tt] $name:ident) => {
                #[cfg $when] #[cfg_attr $extra] pub const $name: u32 = 1;
            };
        }
        constant!(#[cfg(not(test))] #[cfg_attr(test, allow(unused))] ONE);"#;
    let sandbox = with_source(source, "", "1 2");
    sandbox.write("src/lib.rs", library);
    for judge in ["atcoder", "codeforces"] {
        bundle(&sandbox, &format!("--judge {judge}"));
    }
}

#[test]
fn macros_and_local_modules_find_their_names() {
    let source = r#"
        use solutions::*;
        mod output { pub fn all() { solutions::out!([solutions::nine(), 1]); } }
        fn main() {
            mod local { pub fn read() -> u32 { proconio::input! { n: u32 } n } }
            output::all();
            println!("{} {limit}", local::read());
        }"#;
    let library = r#"
        #[allow(non_upper_case_globals)]
        pub const limit: u32 = 7;
        mod macros { macro_rules! square { ($x:expr) => { $x * $x }; } pub(crate) use square; }
        pub fn nine() -> u32 {
            mod local { pub fn three() -> u32 { itertools::max([1, 3]).unwrap() } }
            macros::square!(local::three())
        }
        #[macro_export]
        macro_rules! out { ($v:expr) => {{ use itertools::Itertools; println!("{}", $v.iter().join(" ")) }}; }"#;
    let sandbox = with_source(source, "5", "9 1\n5 7");
    sandbox.write("src/lib.rs", library);
    for judge in ["atcoder", "codeforces"] {
        bundle(&sandbox, &format!("--judge {judge}"));
    }
}

#[test]
fn ac_library_goes_through_the_same_mechanism() {
    let source = "use ac_library::*;\ntype Mint = ModInt998244353;\nfn main() {
        let mut dsu = Dsu::new(3);\ndsu.merge(0, 1);
        let tree = Segtree::<Max<i32>>::from(vec![1, 5, 2]);
        let product = convolution(&[Mint::new(1), 2.into()], &[Mint::new(3)]);
        println!(\"{} {} {}\", dsu.size(1), tree.prod(..2), product[1] / 3); }";
    let sandbox = with_source(source, "", "2 5 2");
    with_crates(&sandbox, "ac-library-rs = \"=0.2.0\"");
    bundle(&sandbox, "--judge codeforces")
        .has("with ac-library-rs inlined")
        .has("CC0-1.0")
        .lacks("MfGraph");
    bundle(&sandbox, "--judge aoj");
    assert_eq!(bundle(&sandbox, "--judge atcoder").stdout, source);
}

#[test]
fn an_impl_that_only_inference_finds_needs_its_type_named() {
    let body = "let mut b = mine::yes(); b += Default::default(); println!(\"{b}\");";
    let sandbox = Sandbox::problem(body, "", "false");
    let library = "pub fn yes() -> bool { true } #[derive(Default)] pub struct Not;
        impl std::ops::AddAssign<Not> for bool { fn add_assign(&mut self, _: Not) { *self = !*self } }";
    sandbox
        .write("src/lib.rs", library)
        .kyopro("bundle a --judge aoj")
        .exits(1)
        .has("does not compile");
    sandbox.edit("src/bin/a.rs", "Default::default", "mine::Not::default");
    sandbox.kyopro("bundle a --judge aoj").exits(0);
}

#[test]
fn the_judges_crates_are_left_alone_and_another_version_is_named() {
    let source = "use num_integer::Roots;\nfn main() { proconio::input! { n: u64 } println!(\"{}\", n.sqrt()); }";
    let sandbox = with_source(source, "17", "4");
    with_crates(&sandbox, "num-integer = \"=0.1.45\"");
    let size = bundle(&sandbox, "--judge codeforces").stdout.len();
    assert!(size <= 50_000, "{size}");
    let output = bundle(&sandbox, "--judge atcoder")
        .has("atcoder has num-integer 0.1.46 and you have 0.1.45")
        .has("`cargo add -p solutions num-integer@=0.1.46`");
    assert_eq!(output.stdout, source);
}

#[test]
fn an_output_file_is_replaced_only_if_it_is_a_bundle() {
    let sandbox = Sandbox::problem(ECHO, "", "");
    sandbox
        .write("other/b.rs", "fn main() {}")
        .write("notes.txt", "mine");
    sandbox.edit(
        "Cargo.toml",
        "[package]",
        "[[bin]]\nname = \"b\"\npath = \"other/b.rs\"\n[package]",
    );
    for _ in 0..2 {
        sandbox.kyopro("bundle a --judge aoj -o out.rs").exits(0);
        sandbox.edit("src/bin/a.rs", "fn main", "\nfn main");
    }
    sandbox.edit("out.rs", "fn main", "// Edited.\nfn main");
    for path in [
        "Cargo.lock",
        "other/b.rs",
        "notes.txt",
        "samples/../Cargo.toml",
        "out.rs",
    ] {
        let before = sandbox.read(path);
        sandbox
            .kyopro(&format!("bundle a --judge aoj -o {path}"))
            .exits(2)
            .has("among your own files");
        assert_eq!(sandbox.read(path), before);
    }
    // It does not compile, so only a refusal that comes first can speak of its size.
    sandbox
        .write("src/bin/a.rs", "nonsense ".repeat(10_000))
        .kyopro("bundle a --judge aoj")
        .exits(1)
        .has("aoj takes 65536");
}

#[test]
fn a_procedural_macro_is_named() {
    let sandbox = with_source(
        "#[proconio::derive_readable]\nstruct P(u32);\nfn main() {}",
        "",
        "",
    );
    assert_eq!(
        sandbox
            .kyopro("bundle a --judge codeforces")
            .exits(2)
            .has("derive_readable")
            .stdout,
        ""
    );
    sandbox.kyopro("bundle a --judge atcoder").exits(0);

    sandbox.write(
        "memo/Cargo.toml",
        "[package]\nname = \"memo\"\nedition = \"2024\"\n[lib]\nproc-macro = true\n",
    );
    sandbox.write("memo/src/lib.rs", "use proc_macro::TokenStream as T;\n#[proc_macro_attribute] pub fn memoise(_: T, item: T) -> T { item }");
    with_crates(&sandbox, "memo = { path = \"memo\" }");
    sandbox
        .write("src/bin/a.rs", "#[memo::memoise]\nfn main() {}")
        .kyopro("bundle a --judge atcoder")
        .exits(2)
        .has("cannot bundle `memo::memoise`");
}

#[test]
fn nothing_unchecked_is_handed_over() {
    let refuses = |sandbox: &Sandbox, flags: &str, code: i32, why: &str| {
        assert_eq!(
            sandbox
                .kyopro(&format!("bundle a {flags}"))
                .exits(code)
                .has(why)
                .stdout,
            ""
        );
        assert!(!sandbox.has("out.rs"));
    };
    let sandbox = Sandbox::problem("println!(\"{}\", cfg!(ONLINE_JUDGE));", "", "false");
    refuses(&sandbox, "", 2, "give --judge one of aoj, atcoder");
    sandbox.settings("url = \"https://codeforces.com/contest/1/problem/A\"");
    refuses(&sandbox, "-o out.rs", 1, "expected `false`, got `true`");
    sandbox
        .kyopro("bundle a --skip-samples")
        .exits(0)
        .has("for codeforces")
        .has("samples skipped");
    refuses(
        &sandbox,
        "--skip-samples -o src/bin/a.rs",
        2,
        "among your own files",
    );
    refuses(
        &sandbox,
        "--skip-samples -o src/lib.rs",
        2,
        "among your own files",
    );

    sandbox.solution(
        "a",
        "if let Some(x) = Some(1) && x > 0 { println!(\"false\") }",
    );
    refuses(
        &sandbox,
        "--judge kattis",
        1,
        "the bundle for kattis (edition 2021) does not compile",
    );
    sandbox.solution("a", "println!(\"{}\", include_str!(\"a.rs\").is_empty());");
    refuses(&sandbox, "", 2, "`include_str!` reads a file");
    sandbox.solution("a", "nonsense");
    refuses(&sandbox, "", 1, "a does not compile");
    sandbox.write(
        "src/lib.rs",
        format!(
            "pub mod table {{ pub const T: &str = \"{}\"; }}",
            "x".repeat(64_000)
        ),
    );
    sandbox.solution("a", "println!(\"{}\", mine::table::T.is_empty());");
    refuses(&sandbox, "", 1, "mine::table");
    std::fs::remove_file(sandbox.root.join("samples/a/1.in")).unwrap();
    refuses(sandbox.solution("a", ECHO), "", 2, "no cases in samples/a");
}

#[cfg(unix)]
#[test]
fn copy_feeds_the_desktops_clipboard_program() {
    let sandbox = Sandbox::problem(ECHO, "", "");
    let mut command = sandbox.command(crate::sandbox::KYOPRO, "bundle a --judge aoj --copy");
    assert_eq!(
        Output::of(command.env("PATH", sandbox.path_with_clipboard()))
            .exits(0)
            .stdout,
        ""
    );
    assert_eq!(sandbox.read("clipboard"), sandbox.read("src/bin/a.rs"));
}

#[test]
fn any_build_layout_and_release_profile_will_do() {
    let sandbox = Sandbox::problem("println!(\"{}\", num_integer::gcd(mine::N, 6));", "", "2");
    let tables = "[dependencies]\nnum-integer = \"=0.1.45\"\n[profile.release]\nlto = true\npanic = \"abort\"\n[package]";
    sandbox
        .edit("Cargo.toml", "[package]", tables)
        .write("old.rs", "pub const N: u8 = 3;")
        .write("src/lib.rs", "pub const N: u8 = 4;");
    sandbox.write("five.rs", "fn main() { println!(\"5\") }");
    let kyopro = |arguments: &str| {
        let settings = [
            ("RUSTC_BOOTSTRAP", "1"),
            ("CARGO_UNSTABLE_BUILD_DIR", "true"),
            ("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", "true"),
            ("CARGO_UNSTABLE_NO_EMBED_METADATA", "true"),
        ];
        Output::of(
            sandbox
                .command(crate::sandbox::KYOPRO, arguments)
                .envs(settings),
        )
    };
    kyopro("bundle a --judge atcoder")
        .exits(0)
        .has("with mine inlined");
    std::fs::rename(sandbox.root.join("old.rs"), sandbox.root.join("src/lib.rs")).unwrap();
    kyopro("test a").has("got `3`");
    std::fs::rename(
        sandbox.root.join("five.rs"),
        sandbox.root.join("src/bin/a.rs"),
    )
    .unwrap();
    sandbox.write("samples/a/1.out", "5");
    kyopro("test a").exits(0);
}

#[test]
fn a_variable_from_a_build_script_is_refused_and_a_wrong_sample_names_the_ways_on() {
    let sandbox = Sandbox::problem(
        "println!(\"{}\", option_env!(\"MODE\").map_or(0, |_| read().len()));",
        "",
        "7",
    );
    sandbox
        .kyopro("bundle a --judge atcoder")
        .exits(1)
        .has("--with checker")
        .has("--skip-samples");
    sandbox
        .write(
            "build.rs",
            "fn main() { println!(\"cargo::rustc-env=MODE=fast\") }",
        )
        .kyopro("bundle a --judge atcoder --skip-samples")
        .has("`option_env!` reads a variable that the judge lacks");
}

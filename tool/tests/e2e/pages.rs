//! From a copied page to the right problem, and to a solution that reads its input.

use crate::sandbox::{Output, Sandbox};
use std::time::Duration;

const QUERIES: &str = "D - Shelves\nTime Limit: 2 sec / Memory Limit: 1024 MB\n\nProblem Statement\nMove books.\n\n\
    Constraints\n1≤N,Q≤1000\n1≤A \ni\n\u{200b}\n ≤10 \n9\n \n1≤p≤N\n1≤w≤10 \n9\n \n\
    Input\nThe input has this form:\n\nN \nQ\nA \n1\n\u{200b}\n  \n… \nA \nN\n\u{200b}\n \nquery \n1\n\u{200b}\n \n⋮\nquery \nQ\n\u{200b}\n \n\
    Each query is one of these:\n\n1 \np \nw\n2 \np\n\
    Output\nPrint the weight for each query of type \n2.\n\n\
    Sample Input 1\n2 3\n5 6\n2 1\n1 1 7\n2 1\nSample Output 1\n5\n7\n";

/// A page whose one sample has this number as its input.
fn page(number: u32) -> String {
    format!(
        "Time Limit: 2 sec / Memory Limit: 256 MB\nConstraints\n1≤X≤99\nInput\nX\nOutput\nPrint it.\nSample Input 1\n{number}\nSample Output 1\n{number}\n"
    )
}

fn new(sandbox: &Sandbox, name: &str, page: &str) -> Output {
    sandbox.write("page.txt", page);
    sandbox.kyopro(&format!("new {name} --statement page.txt"))
}

fn solved(sandbox: &Sandbox, name: &str, number: u32) {
    new(sandbox, name, &page(number)).exits(0);
    sandbox.solution(name, &format!("println!(\"{number}\");"));
    sandbox.backdate(&format!("src/bin/{name}.rs"), Duration::from_secs(60));
}

#[test]
fn only_the_algorithm_is_left_to_write() {
    let sandbox = Sandbox::with_crates();
    new(&sandbox, "d --with brute", QUERIES)
        .exits(0)
        .has("wrote the solution's `input!`")
        .lacks("warning");
    let reading = "input! { p: usize, w: i64 }";
    assert!(
        sandbox
            .read("tests/support/src/bin/d-brute.rs")
            .contains(reading)
    );
    sandbox
        .edit("src/bin/d.rs", " a: ", " mut a: ")
        .edit("src/bin/d.rs", reading, &format!("{reading} a[p - 1] = w;"))
        .edit(
            "src/bin/d.rs",
            "{ p: usize }",
            "{ p: usize } println!(\"{}\", a[p - 1]);",
        );
    sandbox
        .kyopro("test d --max")
        .exits(0)
        .has("largest inputs passed")
        .has("0 guessed")
        .lacks("warning");
}

#[test]
fn a_template_is_filled_in_and_an_edited_file_is_never_touched() {
    let sandbox = Sandbox::bare();
    sandbox.kyopro("new a").exits(0);
    let heading = "// A. Echo\n\n";
    sandbox.write(
        "src/bin/a.rs",
        format!("{heading}{}", sandbox.read("src/bin/a.rs")),
    );
    new(&sandbox, "a", &page(1))
        .exits(0)
        .has("updated src/bin/a.rs");
    let code = "use proconio::input;\n\nfn main() {\n    input! { x: i64 }\n}\n";
    assert_eq!(sandbox.read("src/bin/a.rs"), format!("{heading}{code}"));
    sandbox
        .kyopro("run")
        .exits(2)
        .has("no solution has been edited");

    sandbox.kyopro("new b").exits(0);
    let edited = sandbox
        .edit("src/bin/b.rs", "sum::<i64>()", "count()")
        .read("src/bin/b.rs");
    new(&sandbox, "b", &page(2)).exits(0).lacks("wrote");
    assert_eq!(sandbox.read("src/bin/b.rs"), edited);
}

#[test]
fn the_users_template_gets_the_code_only_at_its_marker() {
    let sandbox = Sandbox::bare();
    sandbox.write("templates/solution.rs", "fn main() {}\n");
    new(&sandbox, "a", &page(1))
        .exits(0)
        .has("has no line `// kyopro: input`");
    assert_eq!(sandbox.read("src/bin/a.rs"), "fn main() {}\n");
    sandbox.write(
        "templates/solution.rs",
        "\u{feff}fn main() {\r\n\t// kyopro: input \r\n}\r\n",
    );
    new(&sandbox, "b", &page(2)).exits(0);
    assert_eq!(
        sandbox.read("src/bin/b.rs"),
        "fn main() {\n\tproconio::input! { x: i64 }\n}\n"
    );
}

#[test]
fn a_format_that_does_not_read_the_samples_leaves_the_plain_template() {
    let sandbox = Sandbox::bare();
    new(&sandbox, "a", &page(1).replace("\nX\n", "\nX Y\n"))
        .exits(0)
        .has("no `input!` was written from the page: sample 1 does not fit");
    assert!(sandbox.read("src/bin/a.rs").contains("a.iter().sum"));
}

#[test]
fn a_page_goes_to_the_problem_that_waits_for_it_or_has_its_sample() {
    let sandbox = Sandbox::bare();
    solved(&sandbox, "abc400_b", 1);
    for (name, short, number) in [("abc401_b", "b", 2), ("abc401_c", "", 3)] {
        sandbox.kyopro(&format!("new {name}")).exits(0);
        new(&sandbox, short, &page(number))
            .exits(0)
            .has(&format!("taking {name}"));
        assert_eq!(
            sandbox.read(&format!("samples/{name}/1.in")),
            format!("{number}\n")
        );
    }
    new(&sandbox, "b", &page(1)).exits(0).has("taking abc400_b");
    assert_eq!(
        sandbox.list("src/bin"),
        ["abc400_b.rs", "abc401_b.rs", "abc401_c.rs"]
    );
    sandbox
        .write("more", "9")
        .kyopro("add b --input more")
        .has("taking abc401_b");
}

#[test]
fn a_page_that_may_be_for_no_problem_or_several_is_written_nowhere() {
    let sandbox = Sandbox::bare();
    solved(&sandbox, "abc400_b", 1);
    let settings = sandbox.read("samples/abc400_b/problem.toml");
    let interactive = format!("This is an interactive task.\n{}", page(2));
    for (name, page) in [("b", page(2)), ("", page(2)), ("", interactive)] {
        new(&sandbox, name, &page)
            .exits(2)
            .has("Give its whole name");
    }
    assert_eq!(sandbox.read("samples/abc400_b/problem.toml"), settings);
    assert_eq!(sandbox.list("src/bin"), ["abc400_b.rs"]);

    for name in ["abc401_b", "abc402_b"] {
        sandbox.kyopro(&format!("new {name}")).exits(0);
    }
    new(&sandbox, "b", &page(2))
        .exits(2)
        .has("Give its whole name");
}

#[test]
fn the_last_problems_page_under_a_new_name_is_a_warning() {
    let sandbox = Sandbox::bare();
    solved(&sandbox, "abc400_a", 1);
    new(&sandbox, "abc400_b", &page(1))
        .exits(0)
        .has("abc400_a has a sample of this page too");
    new(&sandbox, "abc400_c", &page(2))
        .exits(0)
        .lacks("this page too");
}

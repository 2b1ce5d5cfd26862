use super::{Settings, first_choice};

#[test]
fn a_name_comes_from_the_url_or_else_the_title() {
    for (url, name) in [
        (
            "https://atcoder.jp/contests/abc400/tasks/abc400_a?lang=en",
            "abc400_a",
        ),
        ("https://atcoder.jp/contests/x/tasks/x-y_a#top", "x_y_a"),
        ("https://yukicoder.me/problems/no/3", "yukicoder_3"),
        ("https://yukicoder.me/problems/11", "yukicoder_id11"),
        ("https://codeforces.com/contest/1234/problem/A", "cf1234_a"),
        ("https://codeforces.net/contest/1234/problem/A", "cf1234_a"),
        (
            "https://codeforc.es/problemset/gymProblem/100001/B",
            "cf100001_b",
        ),
        (
            "https://m1.codeforces.com/gym/100001/problem/B1",
            "cf100001_b1",
        ),
        (
            "http://www.codeforces.com:80/problemset/problem/1234/A",
            "cf1234_a",
        ),
        (
            "https://notcodeforces.com/contest/1/problem/A",
            "notcodeforces_a",
        ),
        ("https://open.kattis.com/problems/two-sum", "kattis_two_sum"),
        (
            "https://judge.u-aizu.ac.jp/onlinejudge/description.jsp?id=ITP1_1_A",
            "u_aizu_itp1_1_a",
        ),
        ("https://judge.example/問題", "judge"),
        ("", "a_sum"),
    ] {
        let settings = Settings {
            url: Some(url.into()),
            title: Some("A. Sum".into()),
            ..Settings::default()
        };
        assert_eq!(first_choice(&settings), name);
    }
}

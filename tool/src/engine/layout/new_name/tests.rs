use super::objection;

#[test]
fn names_are_refused_with_the_reason() {
    let why = |name: &str| objection(name, &["maze", "old-gen"], ["Orphan"].into_iter());
    for name in [
        "maze",
        "maze-fast",
        "1st",
        "迷路",
        "com0",
        "console",
        "old-gen",
        "Orphan",
        "gen",
    ] {
        assert_eq!(why(name), None, "{name}");
    }
    for (names, reason) in [
        (
            &[
                "",
                "../up",
                "/abs",
                "a b",
                "a.b",
                "-a",
                "a\"\n",
                &"x".repeat(65),
            ][..],
            "up to 64",
        ),
        (&["NUL", "con", "Com1", "lpt9"], "Windows"),
        (&["build", "deps", "kyopro"], "target folder"),
        (&["a-gen"], "`kyopro new a --with gen`"),
        (&["MAZE", "orphan"], "letter case"),
    ] {
        for name in names {
            assert!(why(name).is_some_and(|why| why.contains(reason)), "{name}");
        }
    }
}

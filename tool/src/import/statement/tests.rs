use super::parse;

const JAPANESE: &str = "B - 二つの和\n実行時間制限: 2.5 sec / メモリ制限: 256 MB\n\n問題文\n\n和と差を出力してください。\n\n\
    入力例 1\n\n2\n3 4\n\n出力例 1\n\n7\n-1\n\n3 と 4 の和は 7 です。\n\n入力例 2\n\n1\n0 0\n\n出力例 2\n\n0\n0\n\n";

const ENGLISH: &str = "Score : 200 points\n\nProblem Statement\n\nPrint the sum and the difference.\n\n\
    Sample Input 1\n\n2\n3 4\n\nSample Output 1\n\n7\n-1\n\nThree and four make seven.\n\nSample Input 2\n\n1\n0 0\n\nSample Output 2\n\n0\n0\n";

/// The input and the output of each sample, and whether anything was in doubt.
fn samples(page: &str) -> (Vec<String>, bool) {
    let statement = parse(page).unwrap();
    let samples = statement.draft.samples.into_iter();
    (
        samples
            .flat_map(|sample| [sample.input, sample.output])
            .collect(),
        !statement.doubts.is_empty(),
    )
}

#[test]
fn every_way_to_copy_a_page_gives_the_same_samples() {
    let both = format!("{JAPANESE}{ENGLISH}");
    let label = |copy: &str| {
        ["1", "2"].iter().fold(both.clone(), |page, n| {
            page.replace(&format!(" {n}\n\n"), &format!(" {n}{copy}"))
        })
    };
    for page in [
        JAPANESE.to_owned(),
        ENGLISH.to_owned(),
        both.clone(),
        label("Copy\n"),
        label(" Copy\nCopy\n"),
        label("\n\nCopy\n\n"),
        format!("{ENGLISH}\nLanguage\nRust\nSource Code\n"),
        JAPANESE
            .replace("例 1", "例１")
            .replace("例 2", "例\u{a0}2"),
    ] {
        let expected = ["2\n3 4", "7\n-1", "1\n0 0", "0\n0"].map(String::from);
        assert_eq!(samples(&page), (expected.into(), false), "{page}");
    }
}

#[test]
fn samples_that_do_not_pair_up_are_refused() {
    for (page, cause) in [
        ("just some text".to_owned(), "no samples"),
        ("\n".repeat(1_000_001), "more than 1000000 lines"),
        (
            JAPANESE.replace("出力例 2", ""),
            "sample input 2 has no sample output 2",
        ),
        (
            ENGLISH.replace("Sample Input 1", ""),
            "sample output 1 has no sample input 1",
        ),
        (
            format!("{JAPANESE}{}", ENGLISH.replace("3 4", "5 6")),
            "two different inputs for sample 1",
        ),
    ] {
        assert!(
            parse(&page).is_err_and(|error| error.to_string().contains(cause)),
            "{page}"
        );
    }
}

#[test]
fn an_unclear_line_is_reported() {
    for (output, taken) in [
        ("Yes\n\n1 2\n", "Yes\n"),
        ("3\nAlice wins the game.\n", "3\n"),
        ("\n何も出力しません。\n", ""),
        ("6\n1+2+3=6.\n", "6\n1+2+3=6.\n"),
        ("3\nFigure:\n", "3\n"),
        ("3\nDiagram:\n", "3\nDiagram:\n"),
        ("1\nはい\n", "1\n"),
        ("2\nLanguage\nRust\n", "2\n"),
        ("0\nBeware of overflow!\n", "0\nBeware of overflow!\n"),
        ("4\n2\n31\n を超えます。\n", "4\n2\n31\n"),
    ] {
        let page = format!("Sample Input 1\n1\nSample Output 1\n{output}");
        assert_eq!(
            samples(&page),
            (vec!["1".into(), taken.trim_end().into()], true)
        );
    }
}

#[test]
fn the_constraints_are_kept_as_they_were_copied() {
    let constraints = |page: &str| parse(page).unwrap().draft.constraints;
    let japanese = JAPANESE.replace("入力例 1", "制約\n\n1≤N≤10 \n5\n \n\n入力\n\nN\n入力例 1");
    assert_eq!(constraints(&japanese).unwrap(), "1≤N≤10 \n5\n \n");
    let english = ENGLISH.replace(
        "Sample Input 1",
        "Constraints\nN is odd.\nInput\nSample Input 1",
    );
    assert_eq!(constraints(&(japanese + &english)).unwrap(), "N is odd.\n");
    assert_eq!(constraints(ENGLISH), None);
}

#[test]
fn an_input_ends_where_its_explanation_begins_and_nowhere_else() {
    for (input, taken, is_doubtful) in [
        (
            "2\nLanguage\n言語x\nProblem Statement\nend",
            "2\nLanguage\n言語x\nProblem Statement\nend",
            false,
        ),
        ("1 2\n\nThe grid has two rows.", "1 2", true),
        (
            "1 2\nThe grid has two rows.",
            "1 2\nThe grid has two rows.",
            true,
        ),
        ("1 2\n\n二行あります。", "1 2", false),
        ("1\n\nはい", "1", true),
        ("1\n\n2 3", "1\n\n2 3", false),
    ] {
        let page = format!("Sample Input 1\n{input}\nSample Output 1\n1\n");
        assert_eq!(
            samples(&page),
            (vec![taken.into(), "1".into()], is_doubtful)
        );
    }
}

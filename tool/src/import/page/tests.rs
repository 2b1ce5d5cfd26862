use super::read;
use crate::import::draft::Draft;

const JAPANESE: &str = "B - 二つの和\n実行時間制限: 2.5 sec / メモリ制限: 256 MB\n\n問題文\n\n和と差を出力してください。\n\n\
    入力例 1\n\n2\n3 4\n\n出力例 1\n\n7\n-1\n\n3 と 4 の和は 7 です。\n\n入力例 2\n\n1\n0 0\n\n出力例 2\n\n0\n0\n\n";

const ENGLISH: &str = "Score : 200 points\n\nProblem Statement\n\nPrint the sum and the difference.\n\n\
    Sample Input 1\n\n2\n3 4\n\nSample Output 1\n\n7\n-1\n\nThree and four make seven.\n\nSample Input 2\n\n1\n0 0\n\nSample Output 2\n\n0\n0\n";

const CODEFORCES: &str = "A. Pairs\ntime limit per test1.5 seconds\nmemory limit per test256 megabytes\n\
    inputstandard input\noutputstandard output\nAdd them.\n\n\
    Input\nThe only line has an integer 𝑛\n (1≤𝑛≤105\n).\n\nOutput\nPrint the sum.\n\n\
    Examples\nInputCopy\n2\n3 4\nOutputCopy\n7\n-1\nInputCopy\n1\n0 0\nOutputCopy\n0\n0\nNote\nThree and four make seven.\n";

const RUSSIAN: &str = "A. Пары\nограничение по времени на тест1.5 секунды\nограничение по памяти на тест256 мегабайт\n\
    ввод\nin.txt\nвывод\nстандартный вывод\nСложите их.\n\n\
    Входные данные\nДано простое число 𝑛\n (1≤𝑛≤105\n).\n\nВыходные данные\nВыведите сумму.\n\n\
    Примеры\nВходные данныеСкопировать\n2\n3 4\nВыходные данныеСкопировать\n7\n-1\n\
    входные данныеСкопировать\n1\n0 0\nвыходные данныеСкопировать\n0\n0\nПримечание\nСемь.\n";

fn draft(page: &str) -> Draft {
    read(page).unwrap().draft
}

/// The input and the output of each sample, with `?` after an output whose sample is in doubt.
fn samples(page: &str) -> Vec<String> {
    let mut texts = vec![];
    for sample in draft(page).samples {
        let mark = sample.doubt.map_or("", |_| "?");
        texts.extend([sample.input, sample.output + mark]);
    }
    texts
}

#[test]
fn every_way_to_copy_a_page_gives_the_same_samples() {
    let both = format!("{JAPANESE}{ENGLISH}");
    let with_buttons = |buttons: &str| {
        both.replace(" 1\n\n", &format!(" 1{buttons}"))
            .replace(" 2\n\n", &format!(" 2{buttons}"))
    };
    for page in [
        JAPANESE.to_owned(),
        ENGLISH.to_owned(),
        both.clone(),
        both.replace("\n\n", "\n"),
        with_buttons("Copy\n"),
        with_buttons(" Copy\nCopy\n"),
        with_buttons("\n\nCopy\n\n"),
        format!("{ENGLISH}\nLanguage\nRust\nSource Code\n"),
        format!("Output\nPrint both.\n{ENGLISH}Language\nRust\nSource Code\n"),
        format!("{JAPANESE}言語\nRust\nソースコード\n"),
        CODEFORCES.replace(
            "Note\n",
            "\n\nCodeforces Round 9999 (Div. 3)\nFinished\nPractice\n",
        ),
        RUSSIAN.to_owned(),
        JAPANESE
            .replace("例 1", "例１")
            .replace("例 2", "例\u{a0}2"),
        CODEFORCES.to_owned(),
        CODEFORCES.replace("Copy\n", "\nCopy\n"),
        CODEFORCES
            .replace("InputCopy", "input")
            .replace("OutputCopy", "output"),
        CODEFORCES.replace("Note\n", "Codeforces (c) Copyright\n"),
    ] {
        assert_eq!(
            samples(&page),
            ["2\n3 4", "7\n-1", "1\n0 0", "0\n0"],
            "{page}"
        );
    }
}

#[test]
fn a_text_that_is_not_one_problem_is_refused() {
    for (page, cause) in [
        ("just some text".to_owned(), "no samples"),
        ("fn main() { assert!(1 < 2) }".to_owned(), "no samples"),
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
        (CODEFORCES.repeat(2), "several problems"),
        (
            CODEFORCES.replace("OutputCopy\n0\n", ""),
            "sample input 2 has no sample output 2",
        ),
    ] {
        let error = read(&page).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_output_ends_where_its_explanation_begins_or_is_in_doubt() {
    for (section, taken) in [
        ("7\nBecause \n2+5=7, there are seven.\n", "7"),
        ("7\nf(2)=7 holds.\n", "7"),
        ("7\nA \n1\n\u{200b}\n  is seven.\n", "7"),
        ("3\nAlice wins the game.\n", "3"),
        ("6\n1+2+3=6.\n", "6"),
        ("3\nFigure:\n", "3"),
        ("It is of type\n3.\n", "It is of type\n3.?"),
        ("1\n⌊\n2\n10\n⌋ is small.\n", "1"),
        ("1\nはい\n\n説明です。\n", "1\nはい?"),
        ("1\n頂点\n2 が根です。\n", "1"),
        (" \nWhen \nN=1, \nthere is nothing to print.\n", ""),
        ("4\nWhen\nN=1, it is easy.\n", "4"),
        ("4\nVertex\n1 is the root.\n", "4\nVertex?"),
        ("No\nNo\nX is odd.\n", "No\nNo?"),
        ("No\nNo\nIt is odd.\n", "No\nNo"),
        ("-3\n10\n−24\n\u{200b}\n is negative.\n", "-3\n10?"),
        ("1.4\n1+1\n\u{200b}\n is a root.\n", "1.4"),
        ("4\n10\n5\n is too large.\n", "4"),
        ("4\n1\n\u{e020}\n=2 holds.\n", "4"),
        ("9\n12 in base\n7.\n", "9\n12 in base\n7.?"),
        ("2\n3 \n4 5 \n", "2\n3\n4 5"),
        ("#.\n.#\nIt is a grid.\n", "#.\n.#"),
        ("1\n入力例 \n1 の図です。\n", "1"),
        ("0\nBeware of overflow!\n", "0"),
        ("\n何も出力しません。\n", ""),
        ("Yes\n1 2\n\nNo\n", "Yes\n1 2\n\nNo"),
        ("3\n1 2 \n3 4 \n", "3\n1 2\n3 4"),
        ("3\nDiagram\n", "3\nDiagram?"),
        ("The answer is five.x\n", "The answer is five.x?"),
    ] {
        let page = format!("Sample Input 1\n1\nSample Output 1\n{section}");
        assert_eq!(samples(&page), ["1", taken], "{section}");
    }
}

#[test]
fn the_output_section_speaks_for_a_word_and_against_any_other() {
    for (section, taken) in [
        ("3\nImpossible\n", "3\nImpossible"),
        ("3\nLRRL\n", "3\nLRRL"),
        ("1\nはい\n\n説明です。\n", "1\nはい"),
        ("3\nDiagram\n", "3"),
        ("3\n2024-01-01 (Mon)\nRule Glossary\n", "3"),
        ("3\nxyz\n", "3\nxyz?"),
    ] {
        let output = "Print a path of L and R, or はい, or else Impossible.";
        let page = format!("Output\n{output}\nSample Input 1\n1\nSample Output 1\n{section}");
        assert_eq!(samples(&page), ["1", taken], "{section}");
    }
}

#[test]
fn an_input_ends_where_its_explanation_begins_and_nowhere_else() {
    for (section, taken) in [
        (
            "2\nLanguage\n言語x\nProblem Statement\nend",
            ["2\nLanguage\n言語x\nProblem Statement\nend", "1"],
        ),
        (
            "1 2\nThe grid has two rows.",
            ["1 2\nThe grid has two rows.", "1?"],
        ),
        ("1 2\n\n二行あります。", ["1 2", "1"]),
        ("1\n\n2 3", ["1\n\n2 3", "1"]),
    ] {
        let page = format!("Sample Input 1\n{section}\nSample Output 1\n1\n");
        assert_eq!(samples(&page), taken);
    }
}

#[test]
fn the_constraints_are_stored_one_clause_a_line() {
    let japanese = JAPANESE.replace("入力例 1", "制約\n\n1≤N≤10 \n5\n \n\n入力\n\nN\n入力例 1");
    let english = ENGLISH.replace(
        "Sample Input 1",
        "Constraints\nN is odd.\nInput\nSample Input 1",
    );
    for (page, constraints) in [
        (japanese.as_str(), Some("1≤N≤10^{5}\n")),
        (&format!("{japanese}{english}"), Some("N is odd\n")),
        (ENGLISH, None),
        (
            CODEFORCES,
            Some("The only line has an integer n (1≤n≤10^5)\n"),
        ),
        (
            &CODEFORCES.replace("\n (1≤𝑛≤105\n).", "\n(1≤𝑛≤105\n\n) — the length."),
            Some("The only line has an integer n (1≤n≤10^5) — the length.\n"),
        ),
        (&japanese.replace('\n', " \n"), Some("1≤N≤10^{5}\n")),
        ("Constraints\n1≤N≤9", Some("1≤N≤9\n")),
        ("1≤N≤9\nN is odd.", Some("1≤N≤9\nN is odd\n")),
    ] {
        let stored = draft(page).constraints.map(|tidy| tidy.text);
        assert_eq!(stored.as_deref(), constraints);
    }
}

#[test]
fn a_stated_error_is_the_tolerance() {
    for (sentence, tolerance) in [
        (
            "An absolute or relative error of at most \n10 \n−9\n  is accepted.",
            Some(1e-9),
        ),
        ("Its relative error must not exceed 10−6\n.", Some(1e-6)),
        ("The absolute error may be 10^{-4}.", Some(1e-4)),
        ("誤差は 0.001 まで許されます。", Some(1e-3)),
        ("A small absolute error is allowed.", None),
    ] {
        let page = read(&format!("{sentence}\n\n{ENGLISH}")).unwrap();
        let found = page.draft.settings.tolerance;
        assert_eq!(found.map(|found| found.absolute), tolerance, "{sentence}");
        assert_eq!(page.lacks_tolerance, tolerance.is_none());
    }
    let page = read(&format!("Print 10^{{-6}} times the sum.\n{ENGLISH}")).unwrap();
    assert!(page.draft.settings.tolerance.is_none() && !page.lacks_tolerance);
}

#[test]
fn the_heading_of_codeforces_gives_limits_and_files() {
    let named = CODEFORCES.replace("standard input", "in.txt");
    for page in [&named, &named.replace("inputin", "input\nin"), RUSSIAN] {
        let settings = draft(page).settings;
        assert_eq!(settings.time_limit_ms.unwrap().get(), 1500);
        assert_eq!(settings.memory_limit_mib.unwrap().get(), 256);
        assert_eq!(settings.input_file.unwrap().0, "in.txt");
        assert!(settings.output_file.is_none());
    }
}

#[test]
fn a_conversation_is_no_sample() {
    for (sentence, is_interactive) in [
        ("This is an interactive problem.", true),
        ("Read on. This task is an interactive task.", true),
        ("この問題は インタラクティブ です。", true),
        ("これはインタラクティブな問題です。", true),
        ("Sam sells interactive toys.", false),
    ] {
        let draft = draft(&CODEFORCES.replace("Add them.", sentence));
        assert_eq!(
            draft.settings.interactive.is_some(),
            is_interactive,
            "{sentence}"
        );
        assert_eq!(draft.samples.is_empty(), is_interactive);
    }
}

#[test]
fn letter_case_is_ignored_if_the_page_allows_any() {
    for (sentence, ignore_case) in [
        ("You may output every letter in any case.", Some(true)),
        ("The judge is case-insensitive.", Some(true)),
        ("He wins in any case, so print his score.", None),
        ("Names are case-insensitive.", None),
    ] {
        let settings = draft(&CODEFORCES.replace("Add them.", sentence)).settings;
        assert_eq!(settings.ignore_case, ignore_case, "{sentence}");
    }
}

#[test]
fn a_page_that_takes_any_answer_needs_a_checker() {
    for (sentence, needs_checker) in [
        ("If there are several orders, output any of them.", true),
        ("複数ある場合、どれを出力しても構いません。", true),
        ("Do not print anything else.", false),
    ] {
        let page = read(&format!("{sentence}\n{ENGLISH}")).unwrap();
        assert_eq!(page.needs_checker, needs_checker, "{sentence}");
    }
}

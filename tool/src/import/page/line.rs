//! What one line of a page looks like: numbers, a sentence, or another line.

/// No answer begins with one of these words, and explanations often do.
const OPENERS: [&str; 16] = [
    "When", "If", "The", "Since", "For", "Let", "We", "In", "As", "Here", "By", "There", "Because",
    "Note", "Print", "Your",
];
const SMALL_WORDS: [&str; 9] = ["is", "the", "are", "of", "we", "and", "or", "in", "to"];

pub fn is_numbers(line: &str) -> bool {
    let is_number = |token: &str| token.ends_with(char::is_numeric) && token.parse::<f64>().is_ok();
    line.split_whitespace().all(is_number)
}

pub fn is_japanese(line: &str) -> bool {
    line.contains(|c| matches!(c, '、'..='ヿ' | '一'..='鿿' | '，' | '．'))
}

/// Whether a line is a sentence or the start of one, whatever the problem prints.
pub fn is_sentence(line: &str) -> bool {
    let line = line.trim_end();
    let mut tokens = line.split([' ', ',']);
    let is_caption = words(line) == 1 && line.ends_with(':');
    line.contains(['。', '、', '，', '．'])
        || (is_japanese(line) && line.contains(' '))
        || is_caption
        || tokens.next().is_some_and(|first| OPENERS.contains(&first))
        || (words(line) >= 2 && line.ends_with(['.', ':', ',', '!']))
        || (words(line) >= 3 && tokens.any(|word| SMALL_WORDS.contains(&word)))
}

/// Whether a line begins with a word such as `Vertex`, and not such as `RRL`, `abc` or `AtCoder`.
pub fn begins_as_sentence(line: &str) -> bool {
    let mut letters = line.chars().take_while(char::is_ascii_alphabetic);
    letters.next().is_some_and(char::is_uppercase)
        && letters.clone().next().is_some()
        && letters.all(char::is_lowercase)
}

/// How many of a line's tokens have two letters or more.
pub fn words(line: &str) -> usize {
    let is_word = |token: &&str| token.chars().filter(char::is_ascii_alphabetic).count() >= 2;
    line.split_whitespace().filter(is_word).count()
}

/// Whether a line has only the kinds of character that a known line has: `#..#` is like `.#`, and
/// `abc` like `xy`. Any sentence may begin with a word such as `Alice`, so that has to be the same.
pub fn is_like(line: &str, known: &str) -> bool {
    if begins_as_sentence(line) {
        return line.split(' ').next() == known.split(' ').next();
    }
    let kind = |c: char| match c {
        '0'..='9' => '0',
        'a'..='z' => 'a',
        'A'..='Z' => 'A',
        '#' | '.' => '#',
        _ => c,
    };
    let mut own = line.trim().chars();
    own.all(|c| known.chars().any(|other| kind(other) == kind(c)))
}

/// Whether each token of a line is a number, or a word or a row of letters that a text names. A text
/// that names `L` and `R` speaks for `LRR`, and one that has `#` and `.` for `#..#`.
pub fn names_all_of(text: &str, line: &str) -> bool {
    let is_named = |word: &str| {
        let mut places = text.match_indices(word);
        !SMALL_WORDS.contains(&word)
            && places.any(|(at, _)| {
                let is_letter = |c: char| c.is_ascii_alphanumeric();
                !text[..at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter)
            })
    };
    let is_row = |token: &str| {
        token
            .split_inclusive(|_| true)
            .all(|letter| letter.is_ascii() && (is_named(letter) || "#.".contains(letter)))
    };
    // The section may have signs such as `∑` too, and no answer has those.
    let mut tokens = line.split_whitespace();
    (line.is_ascii() || is_japanese(line))
        && tokens.all(|token| is_numbers(token) || is_named(token) || is_row(token))
}

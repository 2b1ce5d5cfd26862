//! The words of constraints, in English and Japanese, and the formulas between them.

use super::formula::{Relation, label_at};

#[derive(Clone, Copy, PartialEq)]
pub enum Word {
    /// It only keeps formulas apart.
    Filler,
    And,
    Or,
    Not,
    Maybe,
    If,
    ForAll,
    Each,
    /// What follows only explains.
    Gloss,
    ReadAs,
    QueryKind,
    KindsOf,
    Integer,
    Real,
    Text,
    Positive,
    NonNegative,
    Even,
    Odd,
    Prime,
    Coprime,
    Multiple,
    Places,
    Letters,
    Lower,
    Upper,
    Alphabet,
    Digits,
    Consists,
    First,
    Last,
    Length,
    Sum,
    Tests,
    Between,
    To,
    Is(Relation),
    Contains,
    Occurs,
    Times,
    Distinct,
    Same,
    Points,
    Permutation,
    Sorted(Relation),
    Tree,
    Connected,
    Simple,
    Loops,
    MultiEdges,
    Reach,
}

#[derive(Clone, PartialEq)]
pub enum Item {
    Word(Word),
    /// A formula, some characters, or words that are not known.
    Span(String),
}

use Relation::{Eq, Ge, Gt, Le, Lt};

/// Phrases are separated by `|`. A final `s` is optional. One that begins with `<` follows
/// the formula that it governs, as in Japanese.
const PHRASES: &[(Word, &str)] = &[
    (
        Word::Filler,
        "is|are|be|has|have|the|an|of|in|on|as|with|that|which|it|its|both|either|only|also|then|there|these|such|such that|so that|given|input|values|numbers|\
        inclusive|inclusively|respectively|guaranteed|satisfy|satisfies|satisfying|holds|one of|following|sequences|arrays|elements|entries|pairs|tuples|triples|pairwise|mutually|\
        english|latin|non-empty|nonempty|空でない|order|grid|entire|whole|queries|query|representing|together|by|for|from|equals|equal to|\
        は|が|の|を|に|で|も|です|である|であり|であって|ある|ます|する|な|のみ|のいずれか|いずれか|のどちらか|どちらか|いずれも|ともに|共に|それぞれ|入力|入力される|入力は|値|数値|与えられる|与えられ|\
        互いに|満たす|を満たす|こと|保証される|保証されます|数列|配列|要素|組|グリッド|全体|において|における|について|に対して|に対し|表す|を表す|中|等しい|と等しい|に等しい|クエリ|得られる|もの",
    ),
    (Word::And, "and|かつ|と|および|及び|・"),
    (Word::Or, "or|または|又は|もしくは|あるいは|か"),
    (
        Word::Not,
        "no|not|does not|do not|neither|without|never|ない|ません|持たない|含まない|存在しない|なし",
    ),
    (
        Word::Maybe,
        "may|might|not necessarily|限らない|限りません|かもしれ|ことがある|ことがあります|可能性",
    ),
    (
        Word::If,
        "if|when|whenever|<⇒|<implies|<ならば|<なら|<のとき|<の時|<の場合",
    ),
    (Word::ForAll, "for each|for all|for every|for any"),
    (Word::Each, "each|all|every|any|各|全て|すべて|任意|どの"),
    (
        Word::Gloss,
        "where|which means|that is,|in other words|i.e.|denotes|added at|すなわち|つまり|ここで",
    ),
    (Word::ReadAs, "is read as"),
    (
        Word::QueryKind,
        "type|kind|format|タイプ|種類|<番目の形式|<種類目",
    ),
    (Word::KindsOf, "kinds of|種類の文字"),
    (
        Word::Integer,
        "integers|integral|whole numbers|整数|整数値|整数列",
    ),
    (Word::Real, "real|実数|小数"),
    (Word::Text, "strings|words|文字列"),
    (Word::Positive, "positive|正|自然数"),
    (Word::NonNegative, "non-negative|nonnegative|非負"),
    (Word::Even, "even|偶数"),
    (Word::Odd, "odd|奇数"),
    (Word::Prime, "primes|素数"),
    (Word::Coprime, "coprime|relatively prime|互いに素"),
    (Word::Multiple, "multiples|divisible|<の倍数|<で割り切れる"),
    (
        Word::Places,
        "<decimal places|<digits after the decimal point|<decimal digits|小数第|小数点以下第|小数点以下",
    ),
    (Word::Filler, "位|位まで|桁|桁まで"),
    (Word::Letters, "characters|letters|symbols|文字"),
    (
        Word::Lower,
        "lowercase|lower-case|lower case|small|英小文字|小文字|小文字アルファベット|半角英小文字",
    ),
    (
        Word::Upper,
        "uppercase|upper-case|upper case|capital|英大文字|大文字|大文字アルファベット|半角英大文字",
    ),
    (Word::Alphabet, "alphabets|英字|アルファベット"),
    (Word::Digits, "digits|数字"),
    (
        Word::Consists,
        "consists|consisting|composed|made up|contains only|containing only|<からなる|<からなり|<から成る|<のみからなる|<のみから成る|<のみからなり|<で構成される|<のみで構成される|<から構成される",
    ),
    (
        Word::First,
        "first|initial|begins with|begin with|starts with|start with|先頭|最初",
    ),
    (Word::Last, "last|final|ends with|end with|末尾|最後"),
    (Word::Length, "lengths|that of|長さ|文字数"),
    (Word::Sum, "sum|total|総和|合計|和"),
    (
        Word::Tests,
        "test cases|testcases|tests|cases|input file|single input|one input|テストケース|1 つの入力|1つの入力|ひとつの入力|一つの入力",
    ),
    (
        Word::Filler,
        "over|across|contained|に含まれる|わたる|ファイル",
    ),
    (Word::Between, "between"),
    (Word::To, "to|through|から|~|〜"),
    (Word::Filler, "まで"),
    (
        Word::Is(Le),
        "at most|up to|not greater than|no greater than|no more than|not more than|does not exceed|do not exceed|doesn't exceed|not exceeding|less than or equal to|高々|<以下|<を超えない",
    ),
    (
        Word::Is(Ge),
        "at least|not less than|no less than|greater than or equal to|少なくとも|<以上",
    ),
    (Word::Is(Lt), "less than|smaller than|<未満|<より小さい"),
    (
        Word::Is(Gt),
        "greater than|larger than|more than|<より大きい",
    ),
    (Word::Is(Eq), "exactly|ちょうど"),
    (
        Word::Contains,
        "contains|containing|含む|含まれる|含みます|含まれます",
    ),
    (
        Word::Occurs,
        "occurs|appears|exists|there is|there are|存在する|存在します|現れる|現れます|登場する|出現する",
    ),
    (
        Word::Times,
        "times|occurrences|つ|個|回|つずつ|個ずつ|回ずつ",
    ),
    (
        Word::Distinct,
        "distinct|different|unique|異なる|相異なる|異なります|相異なります",
    ),
    (Word::Same, "same|equal|identical|同じ|同一"),
    (
        Word::Points,
        "points|coordinates|positions|locations|点|座標|位置",
    ),
    (
        Word::Permutation,
        "permutation|<の順列|<の並べ替え|<の並び替え|<を並べ替え|<を並び替え|<を並べ替えた|<を並び替えた|<を並べ替えて|<を並び替えて",
    ),
    (
        Word::Sorted(Le),
        "sorted|ascending|non-decreasing|nondecreasing|昇順|広義単調増加|単調非減少",
    ),
    (
        Word::Sorted(Lt),
        "increasing|strictly increasing|strictly ascending|狭義単調増加|単調増加",
    ),
    (
        Word::Sorted(Ge),
        "descending|non-increasing|nonincreasing|降順|広義単調減少|単調非増加",
    ),
    (
        Word::Sorted(Gt),
        "decreasing|strictly decreasing|狭義単調減少|単調減少",
    ),
    (Word::Tree, "tree|木"),
    (Word::Connected, "connected|連結"),
    (Word::Simple, "simple|単純"),
    (Word::Loops, "self-loops|self loops|loops|自己ループ|自己辺"),
    (
        Word::MultiEdges,
        "multiple edges|multi-edges|multiedges|double edges|parallel edges|duplicate edges|多重辺|二重辺",
    ),
    (
        Word::Reach,
        "reachable|reach|reached|travel|get to|get from|到達|行き来|たどり着|辿り着|移動でき|移動可能",
    ),
];

/// Turns of phrase, in words that [`PHRASES`] has.
const IDIOMS: [(&str, &str); 4] = [
    (", each ", ", "),
    (" nor ", " and "),
    (" with a 0", " with 0"),
    ("leading zeros", "first 0"),
];

const NUMBERS: [(&str, &str); 7] = [
    ("one", "1"),
    ("once", "1"),
    ("two", "2"),
    ("twice", "2"),
    ("three", "3"),
    ("four", "4"),
    ("five", "5"),
];

struct Phrase {
    item: Item,
    length: usize,
    follows: bool,
}

/// The longest phrase that begins `text`, which is in lower case.
fn phrase_at(text: &str) -> Option<Phrase> {
    let ends_well = |length: &usize| {
        !text.as_bytes()[length - 1].is_ascii_alphabetic()
            || !text[*length..]
                .starts_with(|c: char| c.is_ascii_alphanumeric() || "_[@".contains(c))
    };
    let length_of = |phrase: &str| {
        [
            phrase,
            phrase
                .strip_suffix('s')
                .filter(|stem| stem.len() > 3)
                .unwrap_or(phrase),
        ]
        .into_iter()
        .filter(|form| text.starts_with(form))
        .map(str::len)
        .find(ends_well)
    };
    let phrases = PHRASES
        .iter()
        .flat_map(|(word, phrases)| phrases.split('|').map(move |phrase| (*word, phrase)));
    let words = phrases.filter_map(|(word, phrase)| {
        let length = length_of(phrase.trim_start_matches('<'))?;
        Some(Phrase {
            item: Item::Word(word),
            length,
            follows: phrase.starts_with('<'),
        })
    });
    let numbers = NUMBERS.iter().filter_map(|(word, digits)| {
        Some(Phrase {
            item: Item::Span((*digits).into()),
            length: length_of(word)?,
            follows: false,
        })
    });
    words.chain(numbers).max_by_key(|phrase| phrase.length)
}

pub fn has_relation(span: &str) -> bool {
    span.split('`')
        .step_by(2)
        .any(|plain| plain.contains(|c| Relation::of(c).is_some()))
}

/// The sentences of a line, less what only explains.
pub fn sentences(line: &str, labels: &[String]) -> Vec<Vec<Item>> {
    let mut line = without_remarks(line)
        .replace('。', ". ")
        .trim_end()
        .to_owned();
    for (idiom, plain) in IDIOMS {
        line = line.replace(idiom, plain);
    }
    for (ordinal, kind) in ["first", "second", "third", "fourth"].into_iter().zip(1..) {
        for noun in ["type", "kind", "format"] {
            line = line.replace(&format!("{ordinal} {noun}"), &format!("type {kind}"));
        }
    }
    if let Some((condition, any)) = line.split_once("at least one of the following holds:") {
        line = format!("{condition}{}", any.replace(" and ", " or "));
    }
    // After a space, a final dot is one of a grid's characters.
    if line.ends_with('.') && !line.ends_with(" .") {
        line.pop();
    }
    let (mut sentences, mut start) = (vec![], 0);
    for (at, _) in line.match_indices(". ") {
        let (before, after) = (&line[..at], &line[at + 2..]);
        let begins = after.starts_with(|c: char| c.is_ascii_uppercase() || !c.is_ascii());
        if begins && !before.is_empty() && !before.ends_with([' ', ',', '`']) {
            sentences.push(&line[start..at]);
            start = at + 2;
        }
    }
    sentences.push(&line[start..]);
    let mut sentences: Vec<_> = sentences
        .into_iter()
        .map(|sentence| items(sentence, labels))
        .collect();
    for items in &mut sentences {
        items.truncate(
            items
                .iter()
                .position(|item| *item == Item::Word(Word::Gloss))
                .unwrap_or(items.len()),
        );
    }
    sentences.retain(|items| !items.is_empty());
    sentences
}

/// Drops brackets that hold words: with their content, if that only explains.
fn without_remarks(line: &str) -> String {
    let (mut text, mut opened) = (String::new(), vec![]);
    for (at, c) in line.char_indices() {
        text.push(c);
        if c == '(' {
            opened.push(text.len() - 1);
        } else if c == ')'
            && let Some(start) = opened.pop()
        {
            let inside = text[start + 1..text.len() - 1].to_owned();
            let items = items(&inside, &[]);
            let has = |word| items.contains(&Item::Word(word));
            let is_operand = line[at + 1..]
                .trim_start()
                .starts_with(|c| Relation::of(c).is_some())
                || text[..start]
                    .trim_end()
                    .ends_with(|c| Relation::of(c).is_some());
            if !is_operand && (has(Word::Gloss) || has(Word::Length)) {
                text.truncate(start);
            } else if (items.is_empty() || items.iter().any(|item| matches!(item, Item::Word(_))))
                && !["and", "or", "と", "または", "", ","].contains(&inside.trim())
            {
                let gap = if line[at + 1..].starts_with('.') {
                    ""
                } else {
                    " "
                };
                text.replace_range(start.., &format!(" {inside}{gap}"));
            }
        }
    }
    text
}

fn items(sentence: &str, labels: &[String]) -> Vec<Item> {
    let lower = sentence.to_ascii_lowercase();
    let (mut items, mut span, mut at) = (vec![], String::new(), 0);
    let flush = |items: &mut Vec<Item>, span: &mut String| {
        let text = std::mem::take(span);
        let text = if text.trim() == "," {
            ""
        } else {
            text.trim_matches([' ', ',']).trim_start_matches(": ")
        };
        if !text.is_empty() && text != ":" {
            items.push(Item::Span(text.to_owned()));
        }
    };
    while let Some(first) = sentence[at..].chars().next() {
        let rest = &sentence[at..];
        let word = rest
            .find(|c: char| !c.is_ascii_alphanumeric())
            .unwrap_or(rest.len());
        let is_operand = |length: usize| {
            let beside = |c| Relation::of(c).is_some() || "|_".contains(c);
            span.trim_end().ends_with(beside) || rest[length..].trim_start().starts_with(beside)
        };
        let is_name = label_at(rest, labels)
            .is_some_and(|length| is_operand(length) || rest[..length].contains('.'))
            || span.ends_with('_')
            || rest[word..].starts_with('(') && ["sum", "len"].contains(&&rest[..word]);
        let after_word = span.trim().is_empty()
            && matches!(items.last(), Some(Item::Word(word)) if ![Word::And, Word::Or, Word::Consists].contains(word));
        let next = lower[at..]
            .strip_prefix("a ")
            .filter(|next| next.starts_with(|c: char| c.is_ascii_alphabetic()));
        let is_article = (after_word || span.ends_with("form ") || span.ends_with("forms "))
            && next.is_some_and(|next| {
                !["and ", "or ", "is ", "are "]
                    .iter()
                    .any(|word| next.starts_with(word))
            });
        let length = match phrase_at(&lower[at..]) {
            _ if is_article => 1,
            Some(Phrase {
                item,
                length,
                follows,
            }) if !is_name => {
                flush(&mut items, &mut span);
                let governed = if follows {
                    operand(&items)
                } else {
                    items.len()
                };
                items.insert(governed, item);
                if follows {
                    items.push(Item::Word(Word::Filler));
                }
                length
            }
            _ => {
                let quoted = rest
                    .strip_prefix('`')
                    .and_then(|inside| inside.char_indices().skip(1).find(|&(_, c)| c == '`'));
                let length = quoted.map_or(word.max(first.len_utf8()), |(end, _)| end + 2);
                span += &rest[..length];
                length
            }
        };
        at += length;
    }
    flush(&mut items, &mut span);
    joined(items)
}

/// Where the formula begins that a following phrase governs. It may be a list or a range.
fn operand(items: &[Item]) -> usize {
    let mut start = items.len();
    while let [.., Item::Span(_)] = &items[..start] {
        match &items[..start - 1] {
            [
                ..,
                Item::Span(_),
                Item::Word(Word::And | Word::Or | Word::To),
            ] => start -= 2,
            _ => return start - 1,
        }
    }
    start
}

/// Makes one span of those that "and", "or" or "to" join, and drops the fillers.
fn joined(items: Vec<Item>) -> Vec<Item> {
    let mut joined: Vec<Item> = vec![];
    for item in items {
        match (&mut joined[..], item) {
            (
                [
                    ..,
                    Item::Span(left),
                    Item::Word(word @ (Word::And | Word::Or | Word::To)),
                ],
                Item::Span(right),
            ) => {
                let word = *word;
                let is_formula =
                    has_relation(left) && left.len() > 1 && has_relation(&right) && right.len() > 1;
                *left += &format!(
                    "{} {right}",
                    if !is_formula {
                        ","
                    } else if word == Word::Or {
                        " ∨"
                    } else {
                        ";"
                    }
                );
                joined.pop();
                if word == Word::To {
                    joined.insert(joined.len() - 1, Item::Word(Word::Between));
                }
            }
            ([.., Item::Span(_)], Item::Word(Word::KindsOf)) => drop(joined.pop()),
            // "each" and "all" do not come between the parts of a list.
            ([.., Item::Span(_), Item::Word(Word::And)], Item::Word(Word::Each)) => {}
            (_, item) => joined.push(item),
        }
    }
    joined.retain(|item| {
        !matches!(
            item,
            Item::Word(Word::Filler | Word::And | Word::Or | Word::To)
        )
    });
    joined
}

//! Rewrites a line in one plain notation, so that later steps know only one spelling of each sign.
//!
//! `- $1 \leq N \le 10^5$`, `・１≦Ｎ≦１０＾５` and `1<=𝑁<=10⁵ // mine` all become `1≤N≤10^5`, apart
//! from their spaces.

/// Each spelling of a sign, and the plain sign that replaces it. The replacements are made in this
/// order, so `^{′}` has to come before `′`.
const SIGNS: &[(&str, &str)] = &[
    ("{,}", ""),
    ("{}", ""),
    ("$", ""),
    ("**", "^"),
    ("^{′}", "'"),
    ("′", "'"),
    ("’", "'"),
    ("‘", "'"),
    ("“", "\""),
    ("”", "\""),
    ("«", "\""),
    ("»", "\""),
    ("<=", "≤"),
    (">=", "≥"),
    ("!=", "≠"),
    ("==", "="),
    ("=>", "⇒"),
    // KaTeX draws `≠` as a slash (U+E020, or the combining U+0338) beside an `=`.
    ("\u{e020}", "\u{338}"),
    ("\u{338} ", "\u{338}"),
    ("=\u{338}", "≠"),
    ("\u{338}=", "≠"),
    ("\u{338}∈", "∉"),
    ("⟹", "⇒"),
    ("→", "⇒"),
    ("≦", "≤"),
    ("⩽", "≤"),
    ("≧", "≥"),
    ("⩾", "≥"),
    (" – ", " — "),
    ("−", "-"),
    ("–", "-"),
    ("∣", "|"),
    ("∑", "Σ"),
    ("⋅", "×"),
    ("·", "×"),
    ("∗", "×"),
    ("⋯", "…"),
    ("...", "…"),
    (",..,", ",…,"),
    ("、", ", "),
    ("「", "`"),
    ("」", "`"),
    ("ᵢ", "_i"),
    ("ⱼ", "_j"),
    // Two invisible characters: a zero-width space, and the mark after a function's name.
    ("\u{200b}", ""),
    ("\u{2061}", ""),
];

/// The names of TeX commands that mean the same, and the plain text that replaces any of them.
const COMMANDS: &[(&str, &str)] = &[
    ("le leq leqq leqslant", "≤"),
    ("ge geq geqq geqslant", "≥"),
    ("ne neq", "≠"),
    ("not", "\u{338}"),
    ("lt", "<"),
    ("gt", ">"),
    ("times cdot ast", "×"),
    ("dots ldots cdots dotsc dotsb", "…"),
    ("sum Sigma", "Σ"),
    ("in", "∈"),
    ("notin", "∉"),
    ("implies Rightarrow Longrightarrow to rightarrow", "⇒"),
    ("vert lvert rvert mid", "|"),
    ("frac dfrac tfrac", " frac"),
    ("bmod", " mod "),
    ("ell", "l"),
    ("left right big bigl bigr Big displaystyle limits", ""),
    ("quad qquad space enspace", " "),
    ("lfloor", "⌊"),
    ("rfloor", "⌋"),
    ("lceil", "⌈"),
    ("rceil", "⌉"),
    ("lbrace", "{"),
    ("rbrace", "}"),
];

/// The TeX commands that only choose a font, so that `\mathrm{query}` is just `query`.
const FONTS: &str = "rm tt it bf mathrm textrm text texttt mathtt mathit textit mathbf textbf boldsymbol operatorname";

/// The code of `𝐴`. Unicode has the mathematical italics from here on: `𝐴` to `𝑍`, then `𝑎` to `𝑧`.
const ITALIC_A: u32 = 0x1d434;

pub fn is_italic(c: char) -> bool {
    upright(c) != c
}

/// The ASCII letter for a mathematical italic, such as `n` for `𝑛`. Other characters are unchanged.
pub fn upright(c: char) -> char {
    match (c as u32).checked_sub(ITALIC_A) {
        Some(place @ 0..26) => char::from(b'A' + place as u8),
        Some(place @ 26..52) => char::from(b'a' + place as u8 - 26),
        // The italic `h` is not with the others, because Unicode already had it as Planck's constant.
        _ if c == 'ℎ' => 'h',
        _ => c,
    }
}

/// The line up to its `//` comment, with a space in front so that a space precedes every word.
pub fn without_comment(line: &str) -> String {
    let mut line = format!(" {line}");
    if let Some(start) = line.find(" //") {
        line.truncate(start);
    }
    line
}

/// The line in plain signs, without its comment and without the bullet or `##` that begins it.
pub fn plain(line: &str) -> String {
    let mut text = String::new();
    // Backticks come in pairs, so every second part is between two of them.
    for (index, part) in without_comment(line).split('`').enumerate() {
        text += &match index % 2 {
            0 => in_plain_signs(part),
            _ => code_span(part),
        };
    }
    let text = text.trim().trim_start_matches(['•', '・', '◦']);
    let unbulleted = ["* ", "- ", "## ", "### "]
        .iter()
        .find_map(|bullet| text.strip_prefix(bullet));
    unbulleted.unwrap_or(text).trim().to_owned()
}

fn in_plain_signs(text: &str) -> String {
    let mut text = without_tex(&in_ascii(text));
    for (spelling, sign) in SIGNS {
        text = text.replace(spelling, sign);
    }
    text
}

/// Text that stood between backticks, which is kept letter for letter. The backticks are put back
/// only around a single value: not around the form of a query (`1 l r`), and not around a value that
/// has quotes of its own (`'a'`).
fn code_span(text: &str) -> String {
    let is_quoted = text.len() > 2 && text.starts_with('\'') && text.ends_with('\'');
    if is_quoted || text.trim().contains(' ') {
        text.to_owned()
    } else {
        format!("`{text}`")
    }
}

/// Replaces full-width characters, italics and raised digits: `Ｎ＜𝑚¹⁸` becomes `N<m^18`.
fn in_ascii(text: &str) -> String {
    let mut ascii = String::new();
    let mut was_raised = false;
    for c in text.chars() {
        let raised_digit = "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|raised| raised == c);
        if let Some(digit) = raised_digit {
            if !was_raised {
                ascii.push('^');
            }
            ascii += &digit.to_string();
        } else if ('！'..='～').contains(&c) {
            ascii.extend(char::from_u32(c as u32 - '！' as u32 + '!' as u32));
        } else {
            ascii.push(upright(c));
        }
        was_raised = raised_digit.is_some();
    }
    ascii
}

/// Replaces TeX commands by plain signs. An unknown command becomes a word: `\max` becomes `max`.
fn without_tex(line: &str) -> String {
    let mut text = String::new();
    // AtCoder colours an unusual bound, as in `{\color{red} 5000}`. A colour is dropped like a font.
    let mut rest = line.replace("\\color{red}", "\\rm");
    while let Some((before, command)) = rest.split_once('\\') {
        text += before;
        let after = command.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let name = &command[..command.len() - after.len()];
        rest = if name.is_empty() {
            // A thin space such as `\,` and a formula's edge such as `\(` become a space.
            // An escaped character such as `\{` only loses its backslash.
            match after.strip_prefix([',', ';', ':', '!', ' ', '(', ')', '[', ']']) {
                Some(after) => format!(" {after}"),
                None => after.to_owned(),
            }
        } else if is_listed(name, FONTS) {
            // The braces go too, whether they are written as in `\rm{x}` or as in `{\rm x}`.
            let argument = after.trim_start().strip_prefix('{');
            if argument.is_none() && text.trim_end().ends_with('{') {
                text.truncate(text.trim_end().len() - 1);
            }
            argument.unwrap_or(after).replacen('}', "", 1)
        } else {
            match COMMANDS.iter().find(|(names, _)| is_listed(name, names)) {
                Some((_, sign)) => text += sign,
                None => text += &format!(" {name}"),
            }
            after.to_owned()
        };
    }
    text + &rest
}

fn is_listed(name: &str, names: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

//! Writes a line in plain signs: without TeX, mathematical alphabets, a bullet or a comment.

/// Longer spellings come first.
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
    ("\u{200b}", ""),
    ("\u{2061}", ""),
];

/// Each group of TeX commands, and the sign that they all are.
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

/// The commands that only choose how their argument looks.
const FONTS: &str = "rm tt it bf mathrm textrm text texttt mathtt mathit textit mathbf textbf boldsymbol operatorname";

const ITALIC_A: u32 = 0x1d434;

pub fn is_italic(c: char) -> bool {
    upright(c) != c
}

pub fn upright(c: char) -> char {
    match (c as u32).checked_sub(ITALIC_A) {
        Some(place @ 0..26) => char::from(b'A' + place as u8),
        Some(place @ 26..52) => char::from(b'a' + place as u8 - 26),
        // Unicode had this letter already, as Planck's constant.
        _ if c == 'ℎ' => 'h',
        _ => c,
    }
}

pub fn plain(line: &str) -> String {
    let line = format!(" {line}");
    let code = line.split(" //").next().unwrap_or_default();
    let mut text = String::new();
    for (index, piece) in code.split('`').enumerate() {
        text += &match index % 2 {
            0 => in_plain_signs(piece),
            _ => code_span(piece),
        };
    }
    let text = text.trim().trim_start_matches(['•', '・', '◦']);
    let unbulleted = ["* ", "- ", "## ", "### "]
        .iter()
        .find_map(|bullet| text.strip_prefix(bullet));
    unbulleted.unwrap_or(text).trim().to_owned()
}

fn in_plain_signs(text: &str) -> String {
    let text = without_tex(&narrow(text));
    SIGNS
        .iter()
        .fold(text, |text, (from, to)| text.replace(from, to))
}

/// What stands between backticks is meant to the letter. It is no one value if it has a space, as
/// the form of a query does, and needs no more quotes if it has its own.
fn code_span(text: &str) -> String {
    let is_quoted = text.len() > 2 && text.starts_with('\'') && text.ends_with('\'');
    if is_quoted || text.trim().contains(' ') {
        text.to_owned()
    } else {
        format!("`{text}`")
    }
}

/// In ASCII where a character has a form there, and with a caret before raised digits.
fn narrow(text: &str) -> String {
    let mut narrow = String::new();
    let mut is_raised = false;
    for c in text.chars() {
        let raised = "⁰¹²³⁴⁵⁶⁷⁸⁹"
            .chars()
            .zip('0'..='9')
            .find(|(raised, _)| *raised == c);
        if raised.is_some() && !is_raised {
            narrow.push('^');
        }
        is_raised = raised.is_some();
        match c {
            '！'..='～' => narrow.extend(char::from_u32(c as u32 - '！' as u32 + '!' as u32)),
            _ => narrow.push(raised.map_or(upright(c), |(_, digit)| digit)),
        }
    }
    narrow
}

fn without_tex(line: &str) -> String {
    let mut text = String::new();
    let mut rest = line.replace("\\color{red}", "\\rm");
    while let Some((before, after)) = rest.split_once('\\') {
        text += before;
        let (name, after) = after.split_at(
            after
                .find(|c: char| !c.is_ascii_alphabetic())
                .unwrap_or(after.len()),
        );
        let is_among = |names: &str| names.split(' ').any(|own| own == name);
        rest = if name.is_empty() {
            // A space of some width, the edge of a formula, or an escaped character.
            after
                .strip_prefix([',', ';', ':', '!', ' ', '(', ')', '[', ']'])
                .map_or(after.to_owned(), |after| format!(" {after}"))
        } else if is_among(FONTS) {
            let inside = after.trim_start().strip_prefix('{');
            if inside.is_none() && text.trim_end().ends_with('{') {
                text.truncate(text.trim_end().len() - 1);
            }
            inside.unwrap_or(after).replacen('}', "", 1)
        } else {
            let sign = COMMANDS.iter().find(|(names, _)| is_among(names));
            text += &sign.map_or(format!(" {name}"), |(_, sign)| (*sign).to_owned());
            after.to_owned()
        };
    }
    text + &rest
}

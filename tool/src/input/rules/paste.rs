//! Brings constraints into one notation, from wherever they were pasted.

const ZERO_WIDTH: char = '\u{200b}';

/// Longer spellings come first.
const SIGNS: &[(&str, &str)] = &[
    ("{,}", ""),
    ("{}", ""),
    ("$", ""),
    ("<=", "≤"),
    (">=", "≥"),
    ("!=", "≠"),
    ("==", "="),
    ("=\u{338}", "≠"),
    ("\u{338}=", "≠"),
    ("\u{e020}=", "≠"),
    ("⟹", "⇒"),
    ("≦", "≤"),
    ("⩽", "≤"),
    ("≧", "≥"),
    ("⩾", "≥"),
    ("−", "-"),
    ("–", "-"),
    ("∣", "|"),
    ("∑", "Σ"),
    ("⋅", "×"),
    ("·", "×"),
    ("∗", "×"),
    ("⌊", "("),
    ("⌋", ")"),
    ("⋯", "…"),
    ("...", "…"),
    ("、", ", "),
    ("「", "`"),
    ("」", "`"),
    ("\u{200b}", ""),
    ("\u{2061}", ""),
];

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
    ("implies Rightarrow Longrightarrow", "⇒"),
    ("vert lvert rvert mid", "|"),
    ("dfrac tfrac", "frac"),
    (
        "left right big bigl bigr displaystyle limits quad qquad",
        " ",
    ),
    ("lfloor", "("),
    ("rfloor", ")"),
    ("lbrace", "{"),
    ("rbrace", "}"),
];

/// Commands that only choose a font.
const FONTS: &str =
    "rm tt it bf mathrm textrm text texttt mathtt mathit mathbf textbf operatorname";

/// The constraints in a file, each with the number of its first line.
pub fn lines(file: &str) -> Vec<(usize, String)> {
    let mut lines: Vec<(usize, String)> = vec![];
    let mut source = file.lines().map(str::to_owned).zip(1..).peekable();
    while let Some((line, number)) = source.next() {
        let is_slash = |c| c == '\u{338}' || ('\u{e000}'..='\u{f8ff}').contains(&c);
        match (line.trim(), lines.last_mut()) {
            // KaTeX draws ≠ as a slash on a line of its own, and then =.
            (slash, Some((_, last))) if !slash.is_empty() && slash.chars().all(is_slash) => {
                let (rest, _) = source.next().unwrap_or_default();
                *last += &rest.replacen('=', "≠", 1);
            }
            // A large Σ comes between its limits.
            ("∑", Some((_, last))) if last.contains('=') => {
                let lower = std::mem::take(last);
                lines.pop();
                match lines.last_mut() {
                    Some((_, before)) if before.len() > 1 && before.ends_with(' ') => {
                        *before += "∑ "
                    }
                    _ => lines.push((number - 1, "∑ ".into())),
                }
                lines.push((number, lower));
            }
            _ => lines.push((number, line)),
        }
    }
    let texts: Vec<_> = lines.iter().map(|(_, line)| line.as_str()).collect();
    let copy = Copy {
        has_marks: file.contains([ZERO_WIDTH, '\t']),
        has_spaces: texts.iter().any(|line| line.ends_with(' ')),
        lines: &texts,
    };
    let (mut constraints, mut next) = (vec![], 0);
    while let Some(&(number, _)) = lines.get(next) {
        let text = plain(&copy.joined(&mut next, 0));
        if !text.is_empty()
            && !["constraints", "constraint", "制約"]
                .contains(&text.to_lowercase().trim_matches(['#', ' ', ':']))
        {
            constraints.push((number, text));
        }
    }
    constraints
}

/// A browser's copy of KaTeX puts each subscript, exponent and half of a fraction on a line
/// of its own. A zero-width space follows what is lowered, and the rest begins with a space.
struct Copy<'a> {
    lines: &'a [&'a str],
    /// Some editors drop the zero-width spaces.
    has_marks: bool,
    /// A line that a script follows ends in a space, unless an editor has trimmed it.
    has_spaces: bool,
}

impl Copy<'_> {
    fn is_script(&self, at: usize, base: &str) -> bool {
        let text = self.lines.get(at).map_or("", |line| line.trim_end());
        let fits = |c: char| {
            c.is_ascii_alphanumeric()
                || "+-−,()×⋅∣|".contains(c)
                || (base.ends_with('∑') && "=≤".contains(c))
        };
        (1..32).contains(&text.len()) && text.chars().all(fits) && !base.is_empty()
    }

    /// Whether the line at `at` is a script of `base`, and not the start of the next constraint.
    fn continues(&self, at: usize, base: &str, depth: usize) -> bool {
        let is_whole = base.ends_with(|c: char| c.is_alphanumeric() || ").".contains(c));
        let is_base = is_whole && self.is_script(at + 1, base);
        self.is_script(at, base.trim_end())
            && if self.has_spaces {
                base.ends_with(' ')
            } else {
                depth == 0 && !is_base
            }
    }

    fn is_blank(&self, at: usize) -> bool {
        self.lines
            .get(at)
            .is_some_and(|line| line.trim_matches([' ', '\t', ZERO_WIDTH]).is_empty())
    }

    /// The line at `next`, with its scripts put back in.
    fn joined(&self, next: &mut usize, depth: usize) -> String {
        let mut text = self.lines[*next].to_owned();
        *next += 1;
        while depth < 4 && self.continues(*next, &text, depth) {
            text.truncate(text.trim_end().len());
            let mut parts = vec![];
            while parts.len() < 2 && self.is_script(*next, &text) {
                parts.push(self.joined(next, depth + 1).trim().to_owned());
            }
            let line = |at: usize| self.lines.get(at).copied().unwrap_or_default();
            let emptied = line(*next).is_empty()
                && (line(*next + 1).starts_with(' ') || self.is_blank(*next + 1));
            let marked = self.is_blank(*next)
                && (line(*next).contains([ZERO_WIDTH, '\t']) || (emptied && !self.has_marks));
            *next += usize::from(marked);
            let after_name = text.ends_with(|c: char| c.is_alphabetic() || c == '∑');
            text += &match &parts[..] {
                [low, high] if after_name => format!("_{{{low}}}^{{{high}}}"),
                [below, above] => format!(" frac{{{above}}}{{{below}}}"),
                [low, ..] if after_name && (marked || !self.has_marks) => format!("_{{{low}}}"),
                _ => format!("^{{{}}}", parts.concat()),
            };
            let rest = line(*next);
            if rest.is_empty()
                || rest.starts_with([' ', '≤', '<', '>', '≥', '=', '≠', ',', ')', '(', '+'])
            {
                text += rest.strip_prefix(' ').unwrap_or(rest);
                *next += 1;
            }
            if rest.trim().is_empty() && rest.len() < 2 {
                break;
            }
        }
        text
    }
}

/// One line in plain signs, without TeX, bullets or a comment.
fn plain(line: &str) -> String {
    let line = format!(" {line}");
    let (mut text, mut raised) = (String::new(), false);
    for c in line.split(" //").next().unwrap_or_default().chars() {
        let digit = |digits: &str| {
            digits
                .chars()
                .position(|own| own == c)
                .map(|digit| char::from(b'0' + digit as u8))
        };
        let superscript = digit("⁰¹²³⁴⁵⁶⁷⁸⁹");
        if superscript.is_some() && !raised {
            text.push('^');
        }
        raised = superscript.is_some();
        match c {
            '！'..='～' => text.extend(char::from_u32(c as u32 - 0xfee0)),
            'ᵢ' => text += "_i",
            'ⱼ' => text += "_j",
            _ if c.is_whitespace() => text.push(' '),
            _ => text.push(superscript.unwrap_or(c)),
        }
    }
    let mut text = without_tex(&text);
    for (from, to) in SIGNS {
        text = text.replace(from, to);
    }
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    let unbulleted = text
        .strip_prefix(['•', '・', '◦'])
        .or(text.strip_prefix("* "));
    unbulleted
        .or(text.strip_prefix("- "))
        .unwrap_or(&text)
        .trim_start()
        .to_owned()
}

fn without_tex(line: &str) -> String {
    let mut text = String::new();
    let mut rest = line.to_owned();
    while let Some((before, after)) = rest.split_once('\\') {
        text += before;
        let (name, after) = after.split_at(
            after
                .find(|c: char| !c.is_ascii_alphabetic())
                .unwrap_or(after.len()),
        );
        let is = |names: &str| names.split(' ').any(|own| own == name);
        rest = if name.is_empty() {
            // A space of some width, the edge of a formula, or an escaped character.
            match after.strip_prefix([',', ';', ':', '!', ' ', '(', ')', '[', ']']) {
                Some(after) => format!(" {after}"),
                None => after.to_owned(),
            }
        } else if is(FONTS) {
            let inside = after.trim_start().strip_prefix('{');
            if inside.is_none() && text.trim_end().ends_with('{') {
                text.truncate(text.trim_end().len() - 1);
            }
            inside.unwrap_or(after).trim_start().replacen('}', "", 1)
        } else {
            text += COMMANDS
                .iter()
                .find(|(names, _)| is(names))
                .map_or(name, |(_, sign)| sign);
            after.to_owned()
        };
    }
    text + &rest
}

//! Puts the subscripts, exponents and fractions of a browser's copy of KaTeX back into their line.
//!
//! The copy has each of them on a line of its own, after a line that ends in a space. A line with
//! a zero-width space follows what is lowered, and the rest of the formula begins with a space.
//! An editor may have dropped those spaces or turned the zero-width ones into tabs.

const MARKS: [char; 2] = ['\u{200b}', '\t'];
const MAX_DEPTH: usize = 3;
const MAX_SCRIPT_BYTES: usize = 60;

#[derive(Debug)]
pub struct Paste<'a> {
    lines: &'a [&'a str],
    has_marks: bool,
    is_trimmed: bool,
}

/// Some text, and the index of the line after it.
#[derive(Debug)]
pub struct Piece {
    pub text: String,
    pub next: usize,
}

impl<'a> Paste<'a> {
    pub fn new(lines: &'a [&'a str]) -> Self {
        Self {
            lines,
            has_marks: lines
                .iter()
                .any(|line| line.contains(MARKS) && is_blank(line)),
            is_trimmed: !lines.iter().any(|line| line.ends_with(' ')),
        }
    }

    /// The line at `at`, with its scripts.
    pub fn line(&self, at: usize, depth: usize) -> Piece {
        let mut piece = Piece {
            text: self.lines[at].to_owned(),
            next: at + 1,
        };
        while depth < MAX_DEPTH
            && (self.is_trimmed || piece.text.ends_with(' '))
            && let Some(scripts) = self.scripts(piece.text.trim_end(), piece.next, depth)
        {
            // What follows the last script of a formula may be nothing at all.
            let is_over = scripts.text.ends_with('}') && self.is_trimmed;
            piece.text.truncate(piece.text.trim_end().len());
            piece.text += &scripts.text;
            piece.next = scripts.next;
            if is_over {
                break;
            }
        }
        piece
    }

    /// The one or two scripts of `base` that begin at a line, and the text that goes on after them.
    fn scripts(&self, base: &str, at: usize, depth: usize) -> Option<Piece> {
        let first = self.script(at, base, depth)?;
        let is_after_name = base.ends_with(|c: char| c.is_ascii_alphabetic() || c == '∑');
        let is_after_value =
            is_after_name || base.ends_with(|c: char| c.is_ascii_digit() || ")∣|".contains(c));
        let ends_in_word = base
            .chars()
            .rev()
            .take_while(char::is_ascii_lowercase)
            .count()
            > 2;
        let (text, next) = if self.is_mark(first.next) && is_after_name {
            (format!("_{{{}}}", first.text), first.next + 1)
        } else if self.goes_on(first.next, base) && is_after_value && !ends_in_word {
            let is_lowered =
                is_after_name && !self.has_marks && !first.text.starts_with(char::is_numeric);
            (
                format!("{}{{{}}}", if is_lowered { '_' } else { '^' }, first.text),
                first.next,
            )
        } else {
            let second = self
                .script(first.next, base, depth)
                .filter(|second| self.is_mark(second.next))?;
            let text = match (is_after_name, is_after_value) {
                (_, true) if self.is_trimmed && !base.ends_with('∑') => return None,
                (true, _) => format!("_{{{}}}^{{{}}}", first.text, second.text),
                _ => fraction(
                    &second.text,
                    &first.text,
                    base,
                    self.lines.get(second.next + 1),
                ),
            };
            (text, second.next + 1)
        };
        let rest = self.lines.get(next).filter(|_| self.goes_on(next, base));
        Some(Piece {
            text: text + rest.map_or("", |rest| rest.strip_prefix(' ').unwrap_or(rest)),
            next: next + usize::from(rest.is_some()),
        })
    }

    /// A fraction that begins a line has no line before it.
    pub fn leading_fraction(&self, at: usize) -> Option<Piece> {
        let mut piece = self
            .scripts("", at, 0)
            .filter(|_| !self.is_trimmed && !self.lines[at].ends_with(' '))?;
        while let Some(more) = self
            .scripts(piece.text.trim_end(), piece.next, 0)
            .filter(|_| piece.text.ends_with(' '))
        {
            piece = Piece {
                text: piece.text.trim_end().to_owned() + &more.text,
                next: more.next,
            };
        }
        Some(piece)
    }

    fn script(&self, at: usize, base: &str, depth: usize) -> Option<Piece> {
        let fits = |c: char| {
            c.is_ascii_alphanumeric()
                || "+-−,()×⋅∣|′_^{}".contains(c)
                || (base.ends_with('∑') && "=≤".contains(c))
        };
        let is_script =
            |text: &str| (1..MAX_SCRIPT_BYTES).contains(&text.len()) && text.chars().all(fits);
        let line = self.lines.get(at)?;
        let piece = is_script(line.trim_end()).then(|| self.line(at, depth + 1))?;
        is_script(&piece.text).then_some(piece)
    }

    fn is_mark(&self, at: usize) -> bool {
        let goes_on = |next: &&str| next.starts_with(' ') || (self.is_trimmed && next.is_empty());
        match self.lines.get(at) {
            Some(line) if self.has_marks => is_blank(line) && line.contains(MARKS),
            Some(line) => line.is_empty() && self.lines.get(at + 1).is_some_and(goes_on),
            None => false,
        }
    }

    /// Whether this line is the rest of a formula that a script has broken.
    fn goes_on(&self, at: usize, base: &str) -> bool {
        match self.lines.get(at) {
            Some(line) => {
                line.starts_with([' ', '≤', '<', '>', '≥', '=', '≠', ',', ')', '+'])
                    || line.is_empty()
            }
            None => base.ends_with(char::is_numeric) || !base.contains(' '),
        }
    }
}

fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c == ' ' || MARKS.contains(&c))
}

/// A binomial coefficient is copied just as a fraction in brackets is, so that is left unread.
fn fraction(above: &str, below: &str, base: &str, rest: Option<&&str>) -> String {
    let is_bracketed =
        base.ends_with('(') && rest.is_some_and(|rest| rest.trim_start().starts_with(')'));
    format!(
        " {}{{{above}}}{{{below}}}",
        if is_bracketed { "binom" } else { "frac" }
    )
}

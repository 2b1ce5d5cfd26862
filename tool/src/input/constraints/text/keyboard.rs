//! Tells a line that someone typed from one that a browser copied.
//!
//! A copy needs repairs, such as joining its broken lines and raising its exponents. A typed line
//! gets none, and is no evidence for or against the repairs of the lines around it.

/// Whether a line is a formula as a keyboard has it, such as `1 <= n` or `a[i] < n`. TeX would have
/// a backslash there, and a copy `≤` or no spaces. The rest of a copied formula, such as ` = #`,
/// begins with its sign.
pub fn is_typed(line: &str) -> bool {
    let signs = ["<=", ">=", "!=", " < ", " > ", " = ", " is read as "];
    line.is_ascii()
        && !line.contains('\\')
        && signs.iter().any(|sign| line.trim_start().contains(sign))
}

/// Whether a line has notation that a copy of a rendered formula never has, such as `<=`, `10^9`,
/// `2e5` or `a[i]`. Such a line was typed, or is TeX.
pub fn is_source(line: &str) -> bool {
    let has_exponent = line
        .as_bytes()
        .windows(3)
        .any(|run| matches!(run, [b'0'..=b'9', b'e', b'0'..=b'9']));
    // A statement's own prose may show `C[i][j]` too, so brackets count only in a comparison.
    let has_subscript = line.contains("[i") && line.contains(['<', '>', '≤']);
    let signs = ["^", "\\", "<=", ">=", "_i", "_{", "//"];
    has_exponent || has_subscript || signs.iter().any(|sign| line.contains(sign))
}

/// The text without the space that some editors put at the end of every line. A copy's own spaces
/// there say where a formula begins, so only one is taken from each line.
pub fn unpadded(text: &str) -> String {
    let is_padded = |line: &str| line.is_empty() || line.ends_with(' ') || is_typed(line);
    if !text.lines().all(is_padded) {
        return text.to_owned();
    }
    text.replace(" \n", "\n")
}

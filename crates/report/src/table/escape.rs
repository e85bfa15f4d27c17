//! Keeps text from being read as a formula or as markup.

/// `text` with a `'` in front if a spreadsheet would otherwise run it. A signed number is harmless.
/// Control characters but the line end become spaces, as the file may be shown on a terminal.
pub(super) fn spreadsheet_text(text: &str) -> String {
    let text = text.replace(|letter: char| letter.is_control() && letter != '\n', " ");
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    let runs = text.trim_start().starts_with(['=', '+', '-', '@']);
    if runs && !is_number { format!("'{text}") } else { text }
}

/// `text` with a space for each control character, line ends and terminal escapes among them.
pub(super) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// `text` on one line, escaped so that Markdown shows it as it is.
pub fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for letter in html_escape::encode_text(&one_line(text)).chars() {
        if r"\`*_[]|~$".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

pub(super) fn latex_text(text: &str) -> String {
    let escape = |letter| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => r"\textbackslash{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        'σ' => r"$\sigma$".into(),
        '\u{2003}' => r"\quad{}".into(),
        'Δ' => r"$\Delta$".into(),
        '≈' => r"$\approx$".into(),
        '×' => r"$\times$".into(),
        '±' => r"$\pm$".into(),
        '√' => r"$\surd$".into(),
        '≤' => r"$\le$".into(),
        '≥' => r"$\ge$".into(),
        '−' => "$-$".into(),
        _ => letter.to_string(),
    };
    let escaped: String = one_line(text).chars().map(escape).collect();
    // The `\\` that ends the line above would take a first `[` or `*` as its own option.
    let guard = if escaped.starts_with(['[', '*']) { "{}" } else { "" };
    format!("{guard}{}", escaped.replace("--", "-{}-"))
}

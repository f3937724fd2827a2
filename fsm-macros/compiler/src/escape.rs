//! The user's text in generated docs and pictures.

/// `text` with every character that means something to Markdown, HTML or XML as a numeric entity.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '(' | ')' | ',' | ';' | '=' | '+' | '{' | '}' => escaped.push(character),
            '\n' | '!'..='/' | ':'..='@' | '['..='`' | '|' | '~' => escaped += &format!("&#{};", character as u32),
            // XML has no way to write most control characters.
            '\0'..=' ' | '\u{FFFE}' | '\u{FFFF}' => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}

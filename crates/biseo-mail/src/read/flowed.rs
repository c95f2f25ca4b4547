//! Joins the lines of `format=flowed` text (RFC 3676).

pub(super) fn unwrap(text: &str, delete_space: bool) -> String {
    let mut joined = String::with_capacity(text.len());
    // The quote depth of the line above, if that line goes on.
    let mut open = None;
    for line in text.lines() {
        let content = line.trim_start_matches('>');
        let depth = line.len() - content.len();
        let content = content.strip_prefix(' ').unwrap_or(content);
        let is_delimiter = content == "-- ";
        if open != Some(depth) || is_delimiter {
            if open.is_some() {
                joined.push('\n');
            }
            if depth > 0 {
                joined.push_str(&line[..depth]);
                joined.push(' ');
            }
        }
        open = (content.ends_with(' ') && !is_delimiter).then_some(depth);
        joined.push_str(if open.is_some() && delete_space {
            &content[..content.len() - 1]
        } else {
            content
        });
        if open.is_none() {
            joined.push('\n');
        }
    }
    joined
}

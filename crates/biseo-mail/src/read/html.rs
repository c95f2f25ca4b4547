//! Turns HTML into plain lines.
//!
//! An HTML parser takes quadratic time on deep nesting, and html2text lays tables out in columns.
//! So the markup is first flattened to lines, paragraphs and quotes, and html2text renders that.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// Quotes that are nested deeper are shown at this depth.
const MAX_QUOTE_DEPTH: usize = 10;
/// Wider than any line of a mail, so that nothing wraps.
const WIDTH: usize = 1 << 30;

const LINE_TAGS: &[&str] = &[
    "div", "table", "tr", "ul", "ol", "li", "dl", "dt", "dd", "center", "section", "article",
    "header", "footer", "address", "form", "caption",
];
const PARAGRAPH_TAGS: &[&str] = &["p", "h1", "h2", "h3", "h4", "h5", "h6"];
const UNSEEN_TAGS: &[&str] = &["style", "script", "title", "xml"];

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

static ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"([^\s=/"']+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))"#));
static AMPERSAND: LazyLock<Regex> = LazyLock::new(|| pattern(r"&(#?[A-Za-z0-9]+;)?"));

/// `None` if html2text fails.
pub(super) fn to_text(html: &str) -> Option<String> {
    let config = html2text::config::plain_no_decorate().allow_width_overflow();
    let text = config.string_from_read(flatten(html).as_bytes(), WIDTH).ok()?;
    let mut lines: Vec<&str> = text.lines().map(str::trim_end).collect();
    lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
    Some(lines.join("\n").trim().to_owned())
}

fn flatten(html: &str) -> String {
    let mut flat = Flat { html: "<div>".into(), ..Flat::default() };
    let mut rest = html;
    while let Some(start) = rest.find('<') {
        flat.html.push_str(&rest[..start]);
        rest = &rest[start + 1..];
        if rest.starts_with("!--") {
            rest = rest[1..].split_once("-->").map_or("", |(_, after)| after);
        } else if rest.starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c)) {
            let (tag, after) = split_tag(rest);
            let (closes, tag) = tag.strip_prefix('/').map_or((false, tag), |tag| (true, tag));
            let (name, attributes) =
                tag.split_once(|c: char| c.is_whitespace() || c == '/').unwrap_or((tag, ""));
            let name = name.to_ascii_lowercase();
            let unseen = !closes && !tag.ends_with('/') && UNSEEN_TAGS.contains(&name.as_str());
            rest = if unseen { skip_to_closing(after, &name) } else { after };
            flat.tag(&name, attributes, closes);
        } else {
            flat.html.push_str("&lt;");
        }
    }
    flat.html.push_str(rest);
    flat.end_link();
    flat.html
}

/// Splits at the `>` that ends a tag, which is none inside a quoted value.
fn split_tag(text: &str) -> (&str, &str) {
    let (mut quote, mut previous) = (None, b' ');
    for (at, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            (None, b'>') => return (&text[..at], &text[at + 1..]),
            (None, b'"' | b'\'') if previous == b'=' => quote = Some(byte),
            (Some(open), _) if byte == open => quote = None,
            _ => {}
        }
        if !byte.is_ascii_whitespace() {
            previous = byte;
        }
    }
    (text, "")
}

fn skip_to_closing<'a>(text: &'a str, name: &str) -> &'a str {
    let closes = |&at: &usize| {
        text[at + 2..].get(..name.len()).is_some_and(|found| found.eq_ignore_ascii_case(name))
    };
    text.match_indices("</").map(|(at, _)| at).find(closes).map_or("", |at| &text[at..])
}

/// An attribute's value, escaped to stand as text. There, `&copy=1` would turn into `©=1`.
fn attribute(attributes: &str, name: &str) -> Option<String> {
    let found =
        ATTRIBUTE.captures_iter(attributes).find(|found| found[1].eq_ignore_ascii_case(name))?;
    let value = found.iter().skip(2).flatten().next()?.as_str().trim();
    let escape = |found: &Captures| {
        if found.get(1).is_some() { found[0].to_owned() } else { "&amp;".to_owned() }
    };
    Some(AMPERSAND.replace_all(value, escape).replace('<', "&lt;"))
}

/// HTML in which only quotes nest. One block is open at any time.
#[derive(Default)]
struct Flat {
    html: String,
    block: Option<&'static str>,
    quote_depth: usize,
    /// The open link's target, and where its text begins.
    link: Option<(String, usize)>,
}

impl Flat {
    fn tag(&mut self, name: &str, attributes: &str, closes: bool) {
        match (name, closes) {
            ("br", _) => self.html.push_str("<br>"),
            ("td" | "th", _) => self.html.push(' '),
            ("img", false) => self.html.push_str(&attribute(attributes, "alt").unwrap_or_default()),
            ("a", _) => {
                self.end_link();
                let target = attribute(attributes, "href")
                    .filter(|it| !it.is_empty() && !it.starts_with('#'));
                self.link = target.map(|target| (target, self.html.len()));
            }
            ("hr", false) => self.new_block("<div>________________________________</div>", "div"),
            ("li", false) => {
                self.new_block("", "div");
                self.html.push_str("- ");
            }
            ("pre", false) => self.new_block("", "pre"),
            ("blockquote", false) => {
                self.quote_depth += 1;
                self.new_block(
                    if self.quote_depth <= MAX_QUOTE_DEPTH { "<blockquote>" } else { "" },
                    "div",
                );
            }
            ("blockquote", true) if self.quote_depth > 0 => {
                self.new_block(
                    if self.quote_depth <= MAX_QUOTE_DEPTH { "</blockquote>" } else { "" },
                    "div",
                );
                self.quote_depth -= 1;
            }
            // Outlook writes each line as a paragraph without margins.
            ("p", false) if attributes.contains("MsoNormal") => self.new_block("", "div"),
            (_, false) if PARAGRAPH_TAGS.contains(&name) => self.new_block("", "p"),
            _ if name == "pre" || PARAGRAPH_TAGS.contains(&name) || LINE_TAGS.contains(&name) => {
                self.new_block("", "div")
            }
            _ => {}
        }
    }

    fn new_block(&mut self, between: &str, block: &'static str) {
        let open = self.block.replace(block).unwrap_or("div");
        self.html.extend(["</", open, ">", between, "<", block, ">"]);
    }

    /// Writes the target beside the link's text, unless the text is the target.
    fn end_link(&mut self) {
        let Some((target, start)) = self.link.take() else { return };
        let text = self.html[start..].trim();
        if text != target && Some(text) != target.strip_prefix("mailto:") {
            self.html.extend([" &lt;", &target, "&gt;"]);
        }
    }
}

//! What a chat app shows of a link, as Open Graph tags.

use crate::config::Config;

/// The tags for a page that people share. They depend on the kind of page alone, since a chat
/// service fetches and keeps them. They do not even tell whether the invite or the league exists.
pub fn tags(path: &str, config: &Config) -> Option<String> {
    let (title, description) = match path.split('/').nth(1)? {
        "join" => ("You are invited to play Preference", "Mời bạn chơi Ưu tiên"),
        "league" => ("A league of Preference", "Một giải đấu Ưu tiên"),
        _ => return None,
    };
    // The link comes from a parsed URL, in which quotes and angle brackets are percent-encoded.
    let image = config.link("/web/images/icon-512.png");
    let tags = [
        ("type", "website"),
        ("title", title),
        ("description", description),
        ("image", &image),
    ];
    let tags =
        tags.map(|(name, content)| format!(r#"<meta property="og:{name}" content="{content}" />"#));
    Some(tags.concat())
}

//! Where a reference in a redirect or a page leads (RFC 3986, section 5.2).

/// `reference` as a whole URL, with no fragment. `base` is a whole URL.
pub fn resolve(base: &str, reference: &str) -> String {
    let without =
        |text: &'_ str, sign: char| text.split(sign).next().unwrap_or_default().to_owned();
    let (base, reference) = (without(base, '#'), without(reference.trim(), '#'));
    let (scheme, address) = base.split_once("://").unwrap_or_default();
    let (host, target) = address.split_at(address.find(['/', '?']).unwrap_or(address.len()));
    let (path, query) = reference.split_at(reference.find('?').unwrap_or(reference.len()));
    if path.split('/').next().is_some_and(|first| first.contains(':')) {
        return reference;
    }
    if path.starts_with("//") {
        return format!("{scheme}:{reference}");
    }
    let own = without(target, '?');
    let path = match path.chars().next() {
        None if query.is_empty() => return base,
        None => own,
        Some('/') => path.into(),
        Some(_) => format!("{}/{path}", own.rsplit_once('/').unwrap_or_default().0),
    };
    format!("{scheme}://{host}/{}{query}", without_dots(&path))
}

/// Also without its leading `/`.
fn without_dots(path: &str) -> String {
    let mut kept = Vec::new();
    for name in path.split('/').skip(1) {
        match name {
            "." => {}
            ".." => drop(kept.pop()),
            _ => kept.push(name),
        }
    }
    kept.extend((path.ends_with("/.") || path.ends_with("/..")).then_some(""));
    kept.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_resolve_as_in_the_standards_examples() {
        for (reference, expected) in [
            ("g:h", "g:h"),
            ("g", "http://a/b/c/g"),
            ("./g/", "http://a/b/c/g/"),
            ("/g", "http://a/g"),
            ("//g", "http://g"),
            ("?y", "http://a/b/c/d;p?y"),
            ("g?y/../x:z#s", "http://a/b/c/g?y/../x:z"),
            ("#s", "http://a/b/c/d;p?q"),
            ("", "http://a/b/c/d;p?q"),
            (".", "http://a/b/c/"),
            ("..", "http://a/b/"),
            ("../../../g", "http://a/g"),
            ("/./g/../h", "http://a/h"),
        ] {
            assert_eq!(resolve("http://a/b/c/d;p?q", reference), expected, "{reference}");
        }
        assert_eq!(resolve("http://a?q", "g"), "http://a/g");
        assert_eq!(resolve("http://a", "?y"), "http://a/?y");
    }
}

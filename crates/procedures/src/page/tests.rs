use super::visible_text;

#[test]
fn html_reads_as_a_browser_shows_it() {
    for (html, expected) in [
        ("<p>un<b>safe</b>  to\n\n use</p><p>next", "unsafe to use\n\nnext"),
        ("<title>T</title><h1>A &amp; B&#8217;s</h1>", "T\n\nA & B’s"),
        ("a<br>b<br><br>c", "a\nb\n\nc"),
        ("<table><tr><td>1<td>5<tr><td>2</table>", "1\t5\n\n2"),
        ("<pre>a\n\n  b</pre>c", "a\n\n  b\n\nc"),
        ("10<sup>2</sup> on the 1<sup>st</sup>", "10^2 on the 1st"),
        ("a<script>if (1<2) '<p>x'</script><style>p{}</style><!-- x -->b", "ab"),
        ("a<template><p>x</p></template><img alt=x>b", "ab"),
        ("a<div hidden><div>x</div>x</div>b", "ab"),
        ("a<span style='color:red; DISPLAY: none !important'>x</span>b", "ab"),
        ("<ul><li hidden><p>x<li>a</ul><p hidden>x<p>b", "a\n\nb"),
        ("<div><span hidden>x</div>a", "a"),
        ("<input hidden>a<svg><path hidden /></svg>b<div hidden/>x", "ab"),
        ("<p hidden=until-found>a<dialog>x</dialog>", "a"),
        ("<ruby>漢<rt>かん</rt>字<rt>じ</ruby>だ", "漢字だ"),
    ] {
        assert_eq!(visible_text(html.as_bytes(), Some("text/html")).unwrap(), expected, "{html}");
    }
}

#[test]
fn character_set_comes_from_bom_then_header_then_meta() {
    let pages: [(&[u8], &str); 7] = [
        (b"caf\xc3\xa9", "text/html"),
        (b"caf\xe9", "Text/Plain; Charset=\"ISO-8859-1\""),
        (b"<meta charset=latin1>caf\xe9", "text/html"),
        (b"<meta http-equiv=Content-Type content='text/html; charset=latin1'>caf\xe9", "text/html"),
        (b"<meta charset=latin1>caf\xc3\xa9", "text/html; charset=utf-8"),
        (b"<meta charset=utf-16>caf\xc3\xa9", "text/html"),
        (b"\xff\xfec\0a\0f\0\xe9\0", "text/html; charset=latin1"),
    ];
    for (body, content_type) in pages {
        assert_eq!(visible_text(body, Some(content_type)).unwrap(), "café", "{body:?}");
    }
}

#[test]
fn plain_types_are_left_as_they_are() {
    for content_type in ["text/plain", "text/markdown", "application/json", "application/rss+xml"] {
        assert_eq!(visible_text(b"<b>a</b>\n\n b", Some(content_type)).unwrap(), "<b>a</b>\n\n b");
    }
}

#[test]
fn page_without_a_type_is_html_if_it_starts_with_a_tag() {
    assert_eq!(visible_text(b"\n<p>a<script>x</script>", None).unwrap(), "a");
    assert_eq!(visible_text(b"a <b>", None).unwrap(), "a <b>");
}

#[test]
fn other_types_and_binary_bodies_are_not_text() {
    assert_eq!(visible_text(b"words", Some("application/pdf")), None);
    assert_eq!(visible_text(b"%PDF-1.7", Some("application/octet-stream")), None);
    assert_eq!(visible_text(b"a\0b", Some("text/plain")), None);
}

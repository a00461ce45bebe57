use super::*;

fn visible_text(body: &[u8], content_type: Option<&str>) -> Option<String> {
    read(body, content_type, Version::LATEST).map(|page| page.shown.text)
}

fn html(text: &str) -> Shown {
    read(text.as_bytes(), Some("text/html"), Version::LATEST).unwrap().shown
}

#[test]
fn html_reads_as_a_browser_shows_it() {
    for (html, expected) in [
        ("<p>un<b>safe</b>  to\n\n use</p><p>next", "unsafe to use\n\nnext"),
        ("<title>T</title><h1>A &amp; B&#8217;s</h1>", "T\n\nA & B’s"),
        ("a<br>b<br><br>c", "a\nb\n\nc"),
        ("<table><tr><td>1<td>5<tr><td>2</table>", "1\t5\n\n2"),
        ("<pre>a\n\n  b</pre>c", "a\n\n  b\n\nc"),
        ("10<sup>2</sup> on the 1<sup>st</sup>", "10² on the 1st"),
        ("H<sub>2</sub>O at 10<sup>-3</sup>", "H₂O at 10⁻³"),
        (
            "a <del>b c<p>d</del> e <i style='text-decoration: line-through'>f",
            "a ~~b c~~\n\n~~d~~\n\ne ~~f~~",
        ),
        ("<x-a><template shadowrootmode=open><p>a</template>b</x-a>", "a\n\nb"),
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

#[test]
fn version_1_reads_as_it_did() {
    let page = "10<sup>2</sup> <del>a</del><template shadowrootmode=open>b</template>";
    assert_eq!(
        read(page.as_bytes(), Some("text/html"), Version::One).unwrap().shown.text,
        "10^2 a"
    );
}

#[test]
fn xhtml_is_read_as_xml_whatever_it_is_served_as() {
    let page = b"<?xml version='1.0' encoding='ISO-8859-1'?>\
        <html xmlns='http://www.w3.org/1999/xhtml'><title/><script src='a>b'/>\
        <p hidden='hidden'/><p>caf\xe9 <![CDATA[1 < 2 &c]]><br/>end</p></html>";
    for content_type in [Some("application/xhtml+xml"), Some("application/xml"), None] {
        assert_eq!(visible_text(page, content_type).unwrap(), "café 1 < 2 &c\nend");
    }
}

#[test]
fn each_piece_of_text_knows_its_line_in_the_file() {
    let shown = html("<p>one\ntwo<!--\n-->\n<b\nclass=x>three</b>");
    assert_eq!((&*shown.text, &shown.lines[..]), ("one two three", &[(0, 1), (4, 2), (8, 5)][..]));
}

#[test]
fn only_a_prompt_refresh_leads_on() {
    for (content, expected) in [
        ("0; url=/New?a=1", Some("/New?a=1")),
        ("5;URL = 'b.html'", Some("b.html")),
        ("0, c.html", Some("c.html")),
        ("600; url=/logout", None),
        ("5", None),
    ] {
        let page = format!("<meta http-equiv=Refresh content=\"{content}\">");
        assert_eq!(html(&page).refresh.as_deref(), expected, "{content}");
    }
    assert_eq!(html("<noscript><meta http-equiv=refresh content='0;a'></noscript>").refresh, None);
}

#[test]
fn a_shell_needs_its_scripts_and_an_article_does_not() {
    let (script, article) = ("<script src=a.js></script>", "<p>one of many words".repeat(40));
    for shell in [
        "<title>The site of a firm with a long name</title>Loading…",
        "<nav>Home, news, shop and all the rest</nav><p>We use cookies on this site.<div id=root> </div>",
        "<h1>The site of a firm with a long name</h1><app-root></app-root>",
        "<noscript>Enable JavaScript</noscript><p>All rights are reserved by the firm.",
    ] {
        assert!(html(&format!("{shell}{script}")).needs_scripts, "{shell}");
        assert!(!html(shell).needs_scripts, "{shell}");
        assert!(!html(&format!("{shell}{script}{article}")).needs_scripts, "{shell}");
    }
    for wall in ["<form>Sign in <input type=password></form>", "<p>Enable JavaScript and cookies"] {
        assert!(
            html(wall).needs_scripts && !html(&format!("{wall}{article}")).needs_scripts,
            "{wall}"
        );
    }
    assert!(!html(&format!("<p>A short page that says little.{script}")).needs_scripts);
}

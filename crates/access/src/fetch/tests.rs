use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::*;

/// Starts a server on loopback, which hands each request's path to `answer`. Returns its URL.
fn serve(answer: impl Fn(&str, &mut TcpStream) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            answer(head[0].split(' ').nth(1).unwrap(), &mut stream);
        }
    });
    url
}

fn reply(stream: &mut TcpStream, status: &str, headers: &str, body: &[u8]) {
    let head = format!("HTTP/1.1 {status} -\r\nConnection: close\r\n{headers}\r\n");
    // The client hangs up on an answer that it refuses.
    let _ = stream.write_all(&[head.as_bytes(), body].concat());
}

fn answered(headers: &'static str, body: Vec<u8>) -> Result<Page, FetchError> {
    fetch(&serve(move |_, stream| reply(stream, "200", headers, &body)), true)
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn redirects_are_followed_to_the_page() {
    let url = serve(|path, stream| match path {
        "/old/a" => reply(stream, "301", "Location: ../new?x=1#part\r\n", b""),
        _ => reply(stream, "200", "Content-Type: text/plain\r\n", path.as_bytes()),
    });
    let expected = Page {
        body: b"/new?x=1".into(),
        content_type: Some("text/plain".into()),
        url: format!("{url}/new?x=1"),
    };
    assert_eq!(fetch(&format!("{url}/old/a"), true).unwrap(), expected);
}

#[test]
fn pasted_url_is_escaped_and_loses_its_fragment() {
    let url =
        serve(|path, stream| reply(stream, "200", "", path.as_bytes())).replace("http", "HTTP");
    let page = fetch(&format!("{url}/café au%20lait#top"), true).unwrap();
    assert_eq!(page.body, b"/caf%C3%A9%20au%20lait");
}

#[test]
fn only_404_and_410_mean_gone() {
    let url = serve(|path, stream| reply(stream, &path[1..], "", b""));
    for code in [202, 204, 206, 401, 403, 404, 410, 429, 500, 503] {
        let error = fetch(&format!("{url}/{code}"), true).unwrap_err();
        assert!(error.to_string().contains(&code.to_string()), "{error}");
        assert_eq!(error.is_gone(), code == 404 || code == 410);
    }
}

#[test]
fn loopback_is_refused_unless_allowed() {
    let url = serve(|_, stream| reply(stream, "200", "", b""));
    for url in [url.clone(), url.replace("127.0.0.1", "localhost")] {
        assert!(matches!(fetch(&url, false), Err(FetchError::Private(_))), "{url}");
    }
}

#[test]
fn address_is_checked_again_after_a_redirect() {
    let inner = serve(|_, stream| reply(stream, "200", "", b"inner"));
    let location = format!("Location: {inner}/\r\n");
    let outer = serve(move |_, stream| reply(stream, "302", &location, b""));
    assert_eq!(fetch(&outer, true).unwrap().body, b"inner");
    let result = fetch_within(&outer, TIME_LIMIT, move |to| inner != format!("http://{to}"));
    assert!(matches!(result, Err(FetchError::Private(_))));
}

#[test]
fn redirect_loop_is_given_up() {
    let url = serve(|_, stream| reply(stream, "302", "Location: /\r\n", b""));
    assert!(matches!(fetch(&url, true), Err(FetchError::TooManyRedirects)));
}

#[test]
fn redirect_to_another_scheme_is_not_followed() {
    let inner = serve(|_, stream| reply(stream, "200", "", b"")).replace("http", "ftp");
    let url = serve(move |_, stream| reply(stream, "302", &format!("Location: {inner}\r\n"), b""));
    assert!(matches!(fetch(&url, true), Err(FetchError::Unreadable(_))));
}

#[test]
fn time_limit_covers_a_body_that_drips() {
    let url = serve(|_, stream| {
        reply(stream, "200", "", b"");
        while stream.write_all(b".").is_ok() {
            thread::sleep(Duration::from_millis(20));
        }
    });
    let result = fetch_within(&url, Duration::from_millis(200), |_| true);
    assert!(matches!(result, Err(FetchError::TimedOut)), "{result:?}");
}

#[test]
fn size_limit_is_exact_and_holds_after_gzip() {
    let limit = 16 * 1024 * 1024;
    assert_eq!(answered("", vec![b'a'; limit]).unwrap().body.len(), limit);
    assert_eq!(answered("Content-Encoding: gzip\r\n", gzip(b"small")).unwrap().body, b"small");
    for (headers, body) in [
        ("", vec![b'a'; limit + 1]),
        ("Content-Length: 16777217\r\n", Vec::new()),
        ("Content-Encoding: gzip\r\n", gzip(&vec![b'a'; limit + 1])),
    ] {
        assert!(matches!(answered(headers, body), Err(FetchError::TooLarge)), "{headers}");
    }
}

#[test]
fn cut_off_or_undecodable_body_is_no_page() {
    for headers in
        ["Content-Length: 100\r\n", "Content-Encoding: br\r\n", "Content-Encoding: gzip\r\n"]
    {
        let result = answered(headers, b"part".into());
        assert!(matches!(result, Err(FetchError::Unreadable(_))), "{headers}");
    }
}

#[test]
fn https_to_a_server_without_tls_is_an_error() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    thread::spawn(move || reply(&mut listener.accept().unwrap().0, "200", "", b"plain"));
    assert!(matches!(fetch(&url, true), Err(FetchError::Unreadable(_))));
}

#[test]
fn malformed_urls_and_credentials_are_invalid() {
    for url in
        ["", "a.test", "ftp://a.test/", "http://", "http://a.test:99999/", "http://u:hush@a.test/"]
    {
        let error = parse(url).unwrap_err();
        assert!(matches!(error, FetchError::InvalidUrl(_)), "{url}");
        assert!(!error.to_string().contains("hush"));
    }
}

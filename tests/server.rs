//! A web server on loopback.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

#[derive(Default)]
struct Site {
    answers: HashMap<String, Vec<u8>>,
    requests: usize,
}

/// Answers each path with the bytes that it was given, in two parts with a pause between.
pub struct Server {
    pub origin: String,
    site: Arc<Mutex<Site>>,
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let site = Arc::<Mutex<Site>>::default();
        let served = Arc::clone(&site);
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                let mut site = served.lock().unwrap();
                site.requests += 1;
                let answer = &site.answers[head[0].split(' ').nth(1).unwrap()];
                for part in answer.chunks(answer.len() / 2 + 1) {
                    thread::sleep(Duration::from_millis(5));
                    // A client that has had enough hangs up.
                    let _ = stream.write_all(part);
                }
            }
        });
        Self { origin, site }
    }

    /// Sets the answer at `path`, and gives the arguments that name it as a source.
    pub fn serve(&self, path: &str, status: u16, header: &str, body: impl AsRef<[u8]>) -> String {
        let head = format!("HTTP/1.1 {status} X\r\nConnection: close\r\n{header}\r\n\r\n");
        let answer = [head.as_bytes(), body.as_ref()].concat();
        self.site.lock().unwrap().answers.insert(path.into(), answer);
        format!("--allow-private {}{path}", self.origin)
    }

    pub fn page(&self, status: u16, html: &str) -> String {
        self.serve("/page", status, "Content-Type: text/html", html)
    }

    pub fn requests(&self) -> usize {
        self.site.lock().unwrap().requests
    }
}

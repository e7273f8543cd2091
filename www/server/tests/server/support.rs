//! The server as a process, a scripted upstream, and a client that sends any header it is given.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

pub const KEY: &str = "sk-test-0123456789abcdef/XYZ";
pub const CHAT: &str = "/v1/chat/completions";
pub const BODY: &str = r#"{"stream":true,"messages":[{"role":"user","content":"Hello"}]}"#;
pub const JSON: &str = "Content-Type: application/json\r\n";
pub const PATIENCE: Duration = Duration::from_secs(30);

pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_streamgauge-server"));
    command.args(arguments).env("STREAMGAUGE_API_KEY", KEY);
    command
}

pub struct Server {
    process: Child,
    pub host: String,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    /// As the server wrote them: the body is chunked.
    pub chunks: Vec<String>,
}

impl Reply {
    pub fn body(&self) -> String {
        self.chunks.concat()
    }
}

impl Server {
    pub fn start(arguments: &[&str]) -> Self {
        Self::run(&mut command(arguments))
    }

    pub fn relaying(url: &str) -> Self {
        Self::start(&["--upstream", url, "--model", "real"])
    }

    pub fn run(command: &mut Command) -> Self {
        let mut process =
            command.args(["--port", "0"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut url).unwrap();
        Self { process, host: url.trim().trim_start_matches("http://").trim_end_matches('/').to_owned() }
    }

    pub fn post(&self, target: &str, body: &str) -> Reply {
        self.send(&format!("POST {target}"), &format!("Host: {}\r\n{JSON}", self.host), body)
    }

    pub fn get(&self, target: &str) -> Reply {
        self.send(&format!("GET {target}"), &format!("Host: {}\r\n", self.host), "")
    }

    pub fn open(&self, line: &str, headers: &str, body: &str) -> TcpStream {
        let mut socket = TcpStream::connect(&self.host).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        let length = body.len();
        let request = format!(
            "{line} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        socket.write_all(request.as_bytes()).unwrap();
        socket
    }

    pub fn send(&self, line: &str, headers: &str, body: &str) -> Reply {
        let mut text = String::new();
        self.open(line, headers, body).read_to_string(&mut text).unwrap();
        let (head, mut rest) = text.split_once("\r\n\r\n").unwrap();
        let mut chunks = Vec::new();
        if head.contains("transfer-encoding: chunked") {
            while let Some((size, tail)) = rest.split_once("\r\n").filter(|(size, _)| *size != "0") {
                let (chunk, tail) = tail.split_at(usize::from_str_radix(size, 16).unwrap());
                chunks.push(chunk.to_owned());
                rest = &tail[2..];
            }
        } else {
            chunks.push(rest.to_owned());
        }
        Reply { status: head[9..12].parse().unwrap(), head: head.to_owned(), chunks }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

/// Answers each request with `respond`. Returns its URL and the requests that it got.
pub fn upstream(respond: impl Fn(&mut TcpStream) + Send + 'static) -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (seen, requests) = channel();
    std::thread::spawn(move || {
        for socket in listener.incoming() {
            let mut reader = BufReader::new(socket.unwrap());
            let mut request = String::new();
            while !request.ends_with("\r\n\r\n") && reader.read_line(&mut request).unwrap() > 0 {}
            let length = request.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
            reader.by_ref().take(length.parse().unwrap()).read_to_string(&mut request).unwrap();
            seen.send(request).ok();
            respond(reader.get_mut());
        }
    });
    (url, requests)
}

pub fn head(status: u16, content_type: &str) -> String {
    format!(
        "HTTP/1.1 {status} X\r\nContent-Type: {content_type}\r\nX-Echo: {KEY}\r\nConnection: close\r\n\r\n"
    )
}

/// An upstream that writes each piece apart from the others.
pub fn scripted(status: u16, content_type: &str, pieces: &[&str]) -> (String, Receiver<String>) {
    let pieces: Vec<_> =
        std::iter::once(head(status, content_type)).chain(pieces.iter().map(|&s| s.into())).collect();
    upstream(move |socket| {
        for piece in &pieces {
            socket.write_all(piece.as_bytes()).ok();
            std::thread::sleep(Duration::from_millis(10));
        }
    })
}

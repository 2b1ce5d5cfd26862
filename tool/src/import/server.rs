//! Receives tasks over HTTP, on the loopback addresses alone.
//!
//! The extension gives up after 500 ms and never retries, so each connection has its own
//! thread, which replies and leaves the importing to the receiver.

use super::companion::Task;
use crate::engine::process::Bytes;
use anyhow::{Result, bail};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// The ports that the extension posts to without being told.
const KNOWN_PORTS: [u16; 7] = [10043, 10045, 10042, 6174, 4244, 1327, 27121];
pub const DEFAULT_PORT: u16 = KNOWN_PORTS[0];

const MAX_HEAD: u64 = 32 << 10;
const MAX_BODY: Bytes = Bytes::mib(64);

/// How long a client has for its whole request.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub struct Server {
    pub addresses: Vec<SocketAddr>,
    pub requests: Receiver<Result<Task, Refusal>>,
}

#[derive(Debug)]
pub struct Refusal {
    status: &'static str,
    pub reason: String,
}

/// A connection that has to be done by a deadline, however slowly its bytes come.
#[derive(Debug)]
struct Timed<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

pub fn serve(port: u16) -> Result<Server> {
    let (sender, requests) = mpsc::channel();
    let mut addresses: Vec<SocketAddr> = vec![];
    // `localhost` may mean either address.
    for ip in [
        IpAddr::from(Ipv4Addr::LOCALHOST),
        Ipv6Addr::LOCALHOST.into(),
    ] {
        let port = addresses.first().map_or(port, SocketAddr::port);
        let listener = match TcpListener::bind((ip, port)) {
            Ok(listener) => listener,
            Err(error) if error.kind() == ErrorKind::AddrInUse => {
                let others: Vec<_> = KNOWN_PORTS
                    .iter()
                    .filter(|&&other| other != port)
                    .map(u16::to_string)
                    .collect();
                bail!(
                    "port {port} is in use, perhaps by another `kyopro listen`\n\
                     Stop that program, or give --port another one that the extension posts to: {}",
                    others.join(", ")
                )
            }
            Err(_) if ip.is_ipv6() => continue, // The machine has no IPv6.
            Err(error) => bail!("cannot listen on port {port}: {error}"),
        };
        // A connection that overflows the standard backlog of 128 is retried only after 1 s.
        socket2::SockRef::from(&listener).listen(1024)?;
        addresses.push(listener.local_addr()?);
        let sender = sender.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let sender = sender.clone();
                // Where no thread can be had, the connection is dropped and the listener lives.
                let _ = thread::Builder::new().spawn(move || answer(&stream, &sender));
            }
        });
    }
    Ok(Server {
        addresses,
        requests,
    })
}

fn answer(stream: &TcpStream, sender: &Sender<Result<Task, Refusal>>) {
    let mut reader = BufReader::new(Timed {
        stream,
        deadline: Instant::now() + PATIENCE,
    });
    let task = read_task(&mut reader);
    let (status, body) = match &task {
        Ok(_) => ("200 OK", String::new()),
        Err(refusal) => (refusal.status, format!("{}\n", refusal.reason)),
    };
    let headers = format!(
        "Content-Type: text/plain\r\nContent-Length: {}\r\nConnection: close",
        body.len()
    );
    // A client that has stopped listening has still delivered its task.
    let _ = (&mut &*stream)
        .write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").as_bytes());
    let _ = stream.shutdown(Shutdown::Write);
    let _ = sender.send(task);
    // Closing with input unread would reset the connection, and could lose the reply.
    let _ = io::copy(&mut reader, &mut io::sink());
}

fn read_task(reader: &mut BufReader<Timed>) -> Result<Task, Refusal> {
    let head = read_head(reader)?;
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut request = httparse::Request::new(&mut headers);
    if !request
        .parse(&head)
        .is_ok_and(|status| status.is_complete())
    {
        return refuse("400 Bad Request", "it is not a whole HTTP request");
    }
    let header = |name: &str| {
        let found = request
            .headers
            .iter()
            .find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(String::from_utf8_lossy(found.value).trim().to_lowercase())
    };

    // `null` is the origin of a sandboxed frame or a local file.
    if header("origin").is_some_and(|origin| origin == "null" || origin.starts_with("http")) {
        return refuse("403 Forbidden", "it came from a web page");
    }
    if request.method != Some("POST") {
        return refuse("405 Method Not Allowed", "it is not a POST");
    }
    // A page can send this type only after a preflight request, and none is granted.
    if header("content-type")
        .is_none_or(|kind| kind.split(';').next().map(str::trim) != Some("application/json"))
    {
        return refuse(
            "415 Unsupported Media Type",
            "its type is not application/json",
        );
    }
    let Some(length) = header("content-length").and_then(|length| length.parse().ok()) else {
        return refuse("411 Length Required", "it has no Content-Length");
    };
    if Bytes(length) > MAX_BODY {
        return refuse(
            "413 Content Too Large",
            format!("it is larger than {MAX_BODY}"),
        );
    }
    if header("expect").is_some_and(|expect| expect == "100-continue") {
        reader
            .get_mut()
            .stream
            .write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
    }
    let mut body = vec![];
    reader.take(length).read_to_end(&mut body)?;
    serde_json::from_slice(&body)
        .or_else(|error| refuse("400 Bad Request", format!("it is not a problem: {error}")))
}

/// All up to the first empty line.
fn read_head(reader: &mut BufReader<Timed>) -> io::Result<Vec<u8>> {
    let mut head = vec![];
    let mut limited = reader.by_ref().take(MAX_HEAD);
    while !head.ends_with(b"\n\r\n")
        && !head.ends_with(b"\n\n")
        && limited.read_until(b'\n', &mut head)? > 0
    {}
    Ok(head)
}

fn refuse(status: &'static str, reason: impl Into<String>) -> Result<Task, Refusal> {
    Err(Refusal {
        status,
        reason: reason.into(),
    })
}

impl From<io::Error> for Refusal {
    fn from(_: io::Error) -> Self {
        Self {
            status: "408 Request Timeout",
            reason: "it stalled or broke off".into(),
        }
    }
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A timeout of zero is an error, which is what a passed deadline should be.
        self.stream.set_read_timeout(Some(
            self.deadline.saturating_duration_since(Instant::now()),
        ))?;
        self.stream.read(buffer)
    }
}

//! `kyopro listen`, over real HTTP on loopback.

use crate::sandbox::{Background, PATIENCE, Sandbox};
use serde_json::{Value, json};
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};

struct Listener {
    process: Background,
    addresses: Vec<SocketAddr>,
}

fn listen(sandbox: &Sandbox, flags: &str) -> Listener {
    let process = sandbox.spawn(&format!("listen --port 0 {flags}"));
    let addresses = process
        .until("listening on")
        .split_whitespace()
        .filter_map(|word| word.parse().ok())
        .collect();
    Listener { process, addresses }
}

fn task(name: &str, url: &str) -> Value {
    json!({
        "name": name, "group": "Contest", "url": url, "timeLimit": 2500, "memoryLimit": 256,
        "tests": [{"input": "1 2\r\n", "output": "3"}], "testType": "single",
        "input": {"type": "stdin"}, "output": {"type": "stdout"}, "languages": {"java": {"mainClass": "Main"}},
    })
}

fn request(headers: &str, body: &str) -> String {
    format!(
        "POST / HTTP/1.1\r\nHost: localhost\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

/// Sends bytes, and returns the status of the reply.
fn send(address: SocketAddr, request: &str) -> u16 {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    status(stream)
}

fn status(mut stream: TcpStream) -> u16 {
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply.split(' ').nth(1).unwrap().parse().unwrap()
}

fn post(address: SocketAddr, task: &Value) {
    let headers = "Content-Type: application/json\r\nOrigin: chrome-extension://abcdef";
    assert_eq!(send(address, &request(headers, &task.to_string())), 200);
}

/// Sends the tasks as one batch, and returns what the listener said.
fn receive(sandbox: &Sandbox, tasks: &[Value]) -> crate::sandbox::Output {
    let listener = listen(sandbox, "--once");
    for (task, address) in tasks.iter().zip(listener.addresses.iter().cycle()) {
        let mut task = task.clone();
        task["batch"] = json!({"id": "one", "size": tasks.len()});
        post(*address, &task);
    }
    listener.process.finish().exits(0)
}

#[test]
fn a_contest_is_named_from_its_urls_and_stored() {
    let sandbox = Sandbox::bare();
    let urls = [
        "https://atcoder.jp/contests/abc400/tasks/abc400_a?lang=en",
        "https://yukicoder.me/problems/no/3",
        "https://codeforces.com/contest/1234/problem/A",
        "https://codeforces.com/problemset/problem/1234/B1",
        "https://open.kattis.com/problems/two-sum",
        "https://judge.u-aizu.ac.jp/onlinejudge/description.jsp?id=ITP1_1_A",
    ];
    receive(&sandbox, &urls.map(|url| task("A. 和", url)))
        .has("abc400_a  A. 和: 1 sample, 2500 ms, 256 MiB");
    let names = [
        "abc400_a",
        "cf1234_a",
        "cf1234_b1",
        "kattis_two_sum",
        "u_aizu_itp1_1_a",
        "yukicoder_3",
    ];
    assert_eq!(
        sandbox.list("src/bin"),
        names.map(|name| format!("{name}.rs"))
    );
    let settings: toml::Table = sandbox
        .read("samples/yukicoder_3/problem.toml")
        .parse()
        .unwrap();
    assert_eq!(
        settings,
        toml::toml! { title = "A. 和" url = "https://yukicoder.me/problems/no/3" time_limit_ms = 2500 memory_limit_mib = 256 }
    );
    assert_eq!(
        [
            sandbox.read("samples/cf1234_a/1.in"),
            sandbox.read("samples/cf1234_a/1.out")
        ],
        ["1 2\n", "3\n"]
    );
}

#[test]
fn different_problems_never_share_a_name_and_the_same_one_always_does() {
    let sandbox = Sandbox::bare();
    let tasks = [
        task("足し算", "https://judge.example/2025/問題"),
        task("足し算", "https://judge.example/2026/問題"),
        task("引き算", "https://judge.example/2026/問題"),
        task("A", "https://atcoder.jp/contests/x/tasks/x-y_a"),
        task("A", "https://atcoder.jp/contests/x/tasks/x_y_a"),
        task("A", "https://codeforces.com/contest/1/problem/A"),
        task("足し算", ""),
    ];
    receive(&sandbox, &tasks);
    assert_eq!(sandbox.list("src/bin").len(), tasks.len());

    sandbox
        .write("src/bin/cf1_a.rs", "my work")
        .write("samples/cf1_a/1.in", "my input");
    let manifest = sandbox.read("Cargo.toml");
    let again = [
        &tasks[..],
        &[task("A", "https://codeforces.com/problemset/problem/1/A")],
    ]
    .concat();
    receive(&sandbox, &again)
        .has("already here")
        .has("samples/cf1_a/1.in differs");
    let kept =
        ["Cargo.toml", "src/bin/cf1_a.rs", "samples/cf1_a/1.in"].map(|path| sandbox.read(path));
    assert_eq!(kept, [&manifest, "my work", "my input"]);
}

#[test]
fn a_problem_with_no_title_is_never_taken_for_another_at_its_url() {
    let sandbox = Sandbox::bare();
    let settings = "# 足し算\nurl = \"https://judge.example/p\"\ntime_limit_ms = 2500\nmemory_limit_mib = 256\n";
    sandbox.write("samples/judge_p/problem.toml", settings);
    receive(&sandbox, &[task("引き算", "https://judge.example/p")]).has("judge_p_2  引き算");
    assert_eq!(sandbox.read("samples/judge_p/problem.toml"), settings);
}

#[test]
fn unusual_tasks_get_warnings() {
    let sandbox = Sandbox::bare();
    let mut unusual = task("A", "https://atcoder.jp/contests/x/tasks/x_a");
    (unusual["tests"], unusual["interactive"]) = (json!([]), json!(true));
    unusual["input"] = json!({"type": "file", "fileName": "cows.in"});
    receive(&sandbox, &[unusual])
        .has("no samples")
        .has("file I/O on its judge (cows.in)")
        .has("--with interactor");
    assert!(
        sandbox
            .read("samples/x_a/problem.toml")
            .ends_with("interactive = true\n")
    );
}

#[test]
fn a_hostile_title_and_url_stay_text() {
    let sandbox = Sandbox::bare();
    let text =
        "*/ \"\"\" '''\ncompile_error!(\"in\");\r\ntime_limit_ms = 1\n\x1b[2J\u{202e}\\ ../../x";
    let url = format!(
        "https://atcoder.jp/contests/{text}/tasks/..\\..\\{}",
        text.replace('/', "")
    );
    sandbox.write("templates/solution.rs", "fn main() { println!(\"3\") }");
    receive(&sandbox, &[task(text, &url)])
        .lacks("\x1b")
        .lacks("\u{202e}");
    sandbox.kyopro("test --json").exits(0).verdicts("AC");
    let [_, name] = &sandbox.list("samples")[..] else {
        panic!("one problem")
    };
    let settings: toml::Table = sandbox
        .read(&format!("samples/{name}/problem.toml"))
        .parse()
        .unwrap();
    assert_eq!(
        (
            settings["url"].as_str(),
            settings["time_limit_ms"].as_integer()
        ),
        (Some(&*url), Some(2500))
    );
    assert_eq!(sandbox.list(".."), ["tmp", "競プロ work"]);
}

#[test]
fn bad_requests_are_refused_and_hold_nothing_up() {
    let sandbox = Sandbox::bare();
    let listener = listen(&sandbox, "--once");
    let address = listener.addresses[0];
    assert!(
        listener
            .addresses
            .iter()
            .all(|address| address.ip().is_loopback())
    );
    let (json, body) = (
        "Content-Type: application/json",
        task("A", "https://evil.example/a").to_string(),
    );
    for (request, expected) in [
        (
            request(&format!("{json}\r\nOrigin: https://evil.example"), &body),
            403,
        ),
        (
            request(&format!("{json}\r\norigin: HTTP://localhost:8000"), &body),
            403,
        ),
        (request(&format!("{json}\r\nOrigin: null"), &body), 403),
        (
            request("Content-Type: text/plain; x=application/json", &body),
            415,
        ),
        (request("Accept: */*", &body), 415),
        (request(json, "{\"name\": 1}"), 400),
        (request(json, &"[".repeat(100_000)), 400),
        ("OPTIONS / HTTP/1.1\r\n\r\n".into(), 405),
        (
            format!("POST / HTTP/1.1\r\n{json}\r\nContent-Length: 67108865\r\n\r\n"),
            413,
        ),
        ("\x16\x03\x01 not http\r\n\r\n".into(), 400),
        ("x".repeat(100_000), 400),
    ] {
        assert_eq!(send(address, &request), expected, "{:.200}", request);
    }

    let stall = || {
        let mut stream = TcpStream::connect(address).unwrap();
        stream
            .write_all(
                format!("POST / HTTP/1.1\r\n{json}\r\nContent-Length: 10\r\n\r\n{{").as_bytes(),
            )
            .unwrap();
        stream
    };
    assert_eq!(status(stall()), 408);
    let stalled = stall();
    post(address, &task("A", "https://yukicoder.me/problems/no/1"));
    stalled.set_nonblocking(true).unwrap();
    assert_eq!(
        stalled.peek(&mut [0]).unwrap_err().kind(),
        std::io::ErrorKind::WouldBlock,
        "the good one was served first"
    );
    listener
        .process
        .finish()
        .exits(0)
        .has("refused a request: it came from a web page");
    assert_eq!(sandbox.list("src/bin"), ["yukicoder_1.rs"]);
}

#[test]
fn a_burst_of_300_is_answered_before_any_work_and_none_is_lost() {
    let sandbox = Sandbox::bare();
    // With the workspace locked no import can begin, so every reply comes before the work.
    let lock = std::fs::File::open(
        sandbox
            .write("target/kyopro.lock", "")
            .root
            .join("target/kyopro.lock"),
    )
    .unwrap();
    lock.lock().unwrap();
    let listener = listen(&sandbox, "--once");
    let address = listener.addresses[0];
    let deliver = move |number| {
        let mut task = task("P", &format!("https://yukicoder.me/problems/no/{number}"));
        task["batch"] = json!({"id": "burst", "size": 300});
        post(address, &task);
    };
    std::thread::scope(|scope| {
        for client in 0..30 {
            scope.spawn(move || (0..10).for_each(|turn| deliver(client * 10 + turn)));
        }
    });
    assert!(!sandbox.has("src/bin"));
    drop(lock);
    listener.process.finish().exits(0);
    assert_eq!(sandbox.list("src/bin").len(), 300);
    assert_eq!(sandbox.read("Cargo.toml").matches("[[bin]]").count(), 300);
    assert!((0..300).all(|number| sandbox.has(&format!("samples/yukicoder_{number}/1.in"))));
}

#[test]
fn a_busy_port_says_what_to_do() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    Sandbox::bare()
        .kyopro(&format!("listen --port {port}"))
        .exits(2)
        .has("is in use")
        .has("--port")
        .has("10045");
}

#[test]
fn look_alikes_become_plain_and_only_a_plain_file_name_becomes_a_key() {
    let (sandbox, mut task) = (
        Sandbox::bare(),
        task("A", "https://atcoder.jp/contests/x/tasks/x_a"),
    );
    task["tests"] = json!([{"input": "1\u{a0}2", "output": "−1\u{200b}"}]);
    task["input"] = json!({"type": "file", "fileName": "cows.in"});
    task["output"] = json!({"type": "file", "fileName": "../x\"\nchecker = \"sh"});
    receive(&sandbox, &[task])
        .has("check samples/x_a/1.out")
        .lacks("1.in");
    assert_eq!(
        ["in", "out"].map(|half| sandbox.read(&format!("samples/x_a/1.{half}"))),
        ["1 2\n", "-1\n"]
    );
    assert!(
        sandbox
            .read("samples/x_a/problem.toml")
            .ends_with("256\ninput_file = \"cows.in\"\n")
    );
}

#[test]
fn what_was_received_does_not_count_as_saved() {
    let sandbox = Sandbox::problem("println!(\"mine\")", "", "mine");
    let watch = sandbox
        .write("templates/solution.rs", "fn main() {}")
        .spawn("test --watch");
    watch.until("watching a");
    receive(
        &sandbox,
        &[task("A", "https://atcoder.jp/contests/x/tasks/x_b")],
    );
    sandbox.kyopro("run").exits(0).has("taking a");
    sandbox.write("samples/a/1.out", "other");
    assert!(!watch.until("WA  a::1").contains("x_b"));
    sandbox.solution("x_b", "");
    watch.until("watching x_b");
}

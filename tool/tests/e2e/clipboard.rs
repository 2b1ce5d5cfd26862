//! Clipboard programs that hang, or that lose what they hold.

use crate::sandbox::{ECHO, KYOPRO, Output, Sandbox};
use std::process::Command;

/// A command for which the sandbox's scripts come before the desktop's own programs.
fn with_scripts(sandbox: &Sandbox, arguments: &str) -> Command {
    let mut command = sandbox.command(KYOPRO, arguments);
    let path = format!("{}:{}", sandbox.root.join("bin").display(), env!("PATH"));
    command.env("PATH", path);
    command
}

/// Makes every clipboard program fail, until a test writes a script for it.
fn without_clipboard(sandbox: Sandbox) -> Sandbox {
    for program in ["pbcopy", "pbpaste", "wl-copy", "wl-paste", "xclip", "xsel"] {
        sandbox.script(&format!("bin/{program}"), "exit 1");
    }
    sandbox
}

#[test]
fn the_text_is_there_although_reading_it_back_ends_xsel() {
    let sandbox = without_clipboard(Sandbox::problem(ECHO, "", ""));
    sandbox.script(
        "bin/xsel",
        "if [ $2 = --input ]; then cat > held; else cat held; rm held; fi",
    );
    Output::of(&mut with_scripts(&sandbox, "bundle a --judge aoj --copy")).exits(0);
    assert_eq!(sandbox.read("held"), sandbox.read("src/bin/a.rs"));
}

#[test]
fn after_a_program_that_hangs_the_next_is_tried() {
    let sandbox = without_clipboard(Sandbox::bare());
    sandbox
        .script("bin/wl-paste", "sleep 600")
        .script("bin/xclip", "echo '1 <= N <= 9'");
    Output::of(&mut with_scripts(&sandbox, "new a --paste")).exits(0);
    assert_eq!(sandbox.read("samples/a/constraints.txt"), "1 ≤ N ≤ 9\n");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_leaves_no_clipboard_program_and_no_file() {
    use crate::sandbox::{Background, await_event};
    let sandbox = without_clipboard(Sandbox::bare());
    sandbox.script(
        "bin/pbpaste",
        "sleep 600 & echo $! > draft; mv draft pid; wait",
    );
    let new = Background::of(with_scripts(&sandbox, "new a --paste"));
    sandbox.await_file("pid");
    new.signal("INT");
    new.finish().exits(130);
    let status = format!("/proc/{}/status", sandbox.read("pid").trim());
    await_event("the end of the program", || {
        std::fs::read_to_string(&status).map_or(true, |status| status.contains("zombie"))
    });
    assert!(sandbox.list(&sandbox.tmp).is_empty());
}

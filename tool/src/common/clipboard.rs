//! The clipboard, through the programs that the desktop has for it.
//!
//! Under X11 and Wayland the program that copies stays behind to serve the text.

use super::store;
use crate::engine::process::{interrupt, kill_group};
use crate::engine::text;
use anyhow::{Context, Result, bail, ensure};
use std::fs::File;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// A program that takes longer is stopped, and the next is tried.
const PATIENCE: Duration = Duration::from_secs(2);
/// PowerShell needs a few seconds on a cold start.
const PATIENCE_WITH_POWERSHELL: Duration = Duration::from_secs(8);
/// How long a copy may take to show on the clipboard.
const SETTLING: Duration = Duration::from_secs(1);
const XSEL_TRIES: usize = 4;
const MAX_PASTE: u64 = 64 << 20;

/// The command lines of one desktop.
#[derive(Debug)]
struct Programs {
    copy: &'static [&'static str],
    paste: &'static [&'static str],
}

/// PowerShell comes last. It serves Windows and WSL.
const DESKTOPS: [Programs; 5] = [
    Programs {
        copy: &["pbcopy"],
        paste: &["pbpaste"],
    },
    Programs {
        copy: &["wl-copy", "--type", "text/plain;charset=utf-8"],
        paste: &["wl-paste", "--no-newline", "--type", "text"],
    },
    Programs {
        copy: &["xclip", "-selection", "clipboard"],
        paste: &["xclip", "-selection", "clipboard", "-out"],
    },
    Programs {
        copy: &["xsel", "--clipboard", "--input"],
        paste: &["xsel", "--clipboard", "--output"],
    },
    Programs {
        copy: &[
            "powershell.exe",
            "-NoProfile",
            "-Command",
            "Set-Clipboard ([IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd())",
        ],
        paste: &[
            "powershell.exe",
            "-NoProfile",
            "-Command",
            "$bytes = [Text.Encoding]::UTF8.GetBytes([string](Get-Clipboard -Raw)); [Console]::OpenStandardOutput().Write($bytes, 0, $bytes.Length)",
        ],
    },
];

/// Succeeds only if the text can be read back, where the desktop has a program for that.
pub fn copy(content: &str) -> Result<()> {
    let input = text::stored(content)?;
    let expected = text::decode(content.as_bytes())?;
    for desktop in &DESKTOPS {
        let put = || run(desktop.copy, File::open(&input)?.into(), Stdio::null());
        if !put()? {
            continue;
        }
        let started = Instant::now();
        while desktop.read()?.is_some_and(|held| held != expected) {
            ensure!(
                started.elapsed() < SETTLING,
                "{} ran, but the clipboard holds something else; use -o FILE",
                desktop.copy[0]
            );
            std::thread::sleep(Duration::from_millis(20));
        }
        // An xsel 1.2.0 that holds over 4,000 bytes often ends when another xsel has read them. So
        // the text is copied once more, and not read again.
        if desktop.copy[0] == "xsel" {
            // It may also fail to start, while the one before it is ending.
            let is_copied = (0..XSEL_TRIES).any(|_| put().unwrap_or(false));
            ensure!(is_copied, "xsel failed; use -o FILE");
            std::thread::sleep(SETTLING / 10);
        }
        return Ok(());
    }
    let names = DESKTOPS.map(|desktop| desktop.copy[0]).join(", ");
    bail!("cannot reach a clipboard: none of {names} worked; install one, or use -o FILE")
}

pub fn paste() -> Result<String> {
    for desktop in &DESKTOPS {
        if let Some(content) = desktop.read()? {
            ensure!(!content.trim().is_empty(), "the clipboard is empty");
            return Ok(content);
        }
    }
    let names = DESKTOPS.map(|desktop| desktop.paste[0]).join(", ");
    bail!("cannot read a clipboard: it holds no text, or none of {names} worked")
}

impl Programs {
    fn read(&self) -> Result<Option<String>> {
        let output = text::scratch()?;
        let has_worked = run(self.paste, Stdio::null(), output.reopen()?.into())?;
        let read = || store::read_at_most(&output, MAX_PASTE).context("cannot read the clipboard");
        has_worked.then(read).transpose()
    }
}

/// Returns whether the program is there, and worked in time.
fn run(words: &[&str], stdin: Stdio, stdout: Stdio) -> Result<bool> {
    let mut command = Command::new(words[0]);
    command
        .args(&words[1..])
        .stdin(stdin)
        .stdout(stdout)
        .stderr(Stdio::null());
    // pbcopy and pbpaste take the text's encoding from the locale.
    if words[0].starts_with("pb") {
        command.env("LC_ALL", "en_US.UTF-8");
    }
    // A terminal that closes ends its foreground group, which would take the text with it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let Ok(mut child) = command.spawn() else {
        return Ok(false);
    };

    let patience = match words[0] {
        "powershell.exe" => PATIENCE_WITH_POWERSHELL,
        _ => PATIENCE,
    };
    let started = Instant::now();
    while interrupt::check().is_ok() && started.elapsed() < patience {
        if let Some(status) = child.try_wait()? {
            return Ok(status.success());
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    kill_group(&mut child)?;
    child.wait()?;
    interrupt::check()?;
    Ok(false)
}

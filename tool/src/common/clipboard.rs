//! Puts text on the clipboard, through the program that the desktop has for it. Under X11
//! and Wayland something has to stay behind and serve the text, which these programs do.

use anyhow::{Result, bail};
use std::io::{self, Write};
use std::process::{Command, Stdio};

/// PowerShell comes last. It serves Windows and WSL.
const PROGRAMS: [&[&str]; 5] = [
    &["pbcopy"],
    &["wl-copy"],
    &["xclip", "-selection", "clipboard"],
    &["xsel", "--clipboard", "--input"],
    &[
        "powershell.exe",
        "-NoProfile",
        "-Command",
        "Set-Clipboard ([IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd())",
    ],
];

pub fn copy(text: &str) -> Result<()> {
    let feed = |program: &[&str]| -> io::Result<bool> {
        let mut command = Command::new(program[0]);
        command
            .args(&program[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let mut child = command.spawn()?;
        let written = child
            .stdin
            .take()
            .map(|mut stdin| stdin.write_all(text.as_bytes()));
        Ok(child.wait()?.success() && matches!(written, Some(Ok(()))))
    };
    if !PROGRAMS
        .iter()
        .any(|program| feed(program).unwrap_or(false))
    {
        let names = PROGRAMS.map(|program| program[0]).join(", ");
        bail!("cannot reach a clipboard: none of {names} worked; install one, or use -o FILE");
    }
    Ok(())
}

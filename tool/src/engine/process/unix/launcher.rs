//! Starts programs from a copy of this process that was made while it was small.
//!
//! On Linux a program's peak memory starts at the size of whatever forked it. So the forking
//! is left to that copy, which never grows. The programs are still this process's children.
//! The copy may have been forked among threads, so it neither allocates nor locks.

use super::restraints::Restraints;
use libc::{c_char, c_int, c_void, pid_t};
use std::ffi::OsStr;
use std::io::{self, Read};
use std::os::fd::{AsRawFd, FromRawFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::process::Command;
use std::sync::{Mutex, OnceLock};
use std::{env, fs, mem, ptr};

const MAX_BYTES: usize = 128 << 10;
const MAX_STRINGS: usize = 2048;
const STACK_BYTES: usize = 256 << 10;

static SOCKET: OnceLock<Option<Mutex<fs::File>>> = OnceLock::new();

/// Comes before the folder, the arguments and the environment, each ended by a zero.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
struct Head {
    restraints: Restraints,
    arguments: usize,
}

/// The ancillary message that carries stdin, stdout and stderr.
#[derive(Debug)]
#[repr(C)]
struct Streams {
    header: libc::cmsghdr,
    fds: [RawFd; 3],
}

/// A program to start, as the copy has received it.
#[derive(Debug)]
struct Request {
    head: Head,
    fds: [RawFd; 3],
    /// The folder, the arguments, a null pointer, the environment and another null pointer.
    strings: *mut *const c_char,
    /// Why it could not start, or zero.
    error: c_int,
}

impl Request {
    fn environment(&self) -> *mut *const c_char {
        self.strings.wrapping_add(self.head.arguments + 2)
    }
}

pub fn start() {
    SOCKET.get_or_init(|| {
        let mut ends = [0; 2];
        // SAFETY: the array has room for both ends, and each process then owns one of them.
        unsafe {
            if libc::socketpair(
                libc::AF_UNIX,
                libc::SOCK_SEQPACKET | libc::SOCK_CLOEXEC,
                0,
                ends.as_mut_ptr(),
            ) != 0
            {
                return None;
            }
            let is_copy = libc::fork() == 0;
            libc::close(ends[usize::from(!is_copy)]);
            if is_copy {
                serve(ends[1]);
            }
            Some(Mutex::new(fs::File::from_raw_fd(ends[0])))
        }
    });
}

/// There is no answer where the copy cannot do it, and the program is to be started as usual.
pub fn launch(
    command: &Command,
    restraints: Restraints,
    mut fds: [RawFd; 3],
) -> Option<io::Result<pid_t>> {
    let mut text = packed(command)?;
    let mut head = Head {
        restraints,
        arguments: 1 + command.get_args().len(),
    };
    let mut socket = crate::engine::process::locked(SOCKET.get()?.as_ref()?);
    // SAFETY: the socket is open, and `exchange` is given live buffers.
    let send = |message: &mut libc::msghdr| unsafe {
        libc::sendmsg(socket.as_raw_fd(), message, libc::MSG_NOSIGNAL)
    };
    if unsafe { exchange(&mut head, &mut text, &mut fds, send) } <= 0 {
        return None;
    }
    let mut reply = [0; 8];
    socket.read_exact(&mut reply).ok()?;
    // SAFETY: any bytes are two integers, and `waitpid` allows a null pointer.
    match unsafe { mem::transmute::<[u8; 8], [c_int; 2]>(reply) } {
        [..=0, _] => None,
        [pid, 0] => Some(Ok(pid)),
        [pid, error] => {
            unsafe { libc::waitpid(pid, ptr::null_mut(), 0) };
            Some(Err(io::Error::from_raw_os_error(error)))
        }
    }
}

/// The folder, the arguments and the environment of a command, unless they are too long.
fn packed(command: &Command) -> Option<Vec<u8>> {
    let dir = command
        .get_current_dir()
        .map_or_else(env::current_dir, std::path::absolute)
        .ok()?;
    let mut text = vec![];
    let mut strings = 0;
    let mut add = |parts: &[&OsStr]| {
        for part in parts {
            text.extend_from_slice(part.as_bytes());
        }
        text.push(0);
        strings += 1;
    };
    add(&[dir.as_os_str()]);
    add(&[command.get_program()]);
    command.get_args().for_each(|argument| add(&[argument]));
    for (name, value) in env::vars_os() {
        if command.get_envs().all(|(changed, _)| changed != name) {
            add(&[&name, "=".as_ref(), &value]);
        }
    }
    for (name, value) in command.get_envs() {
        if let Some(value) = value {
            add(&[name, "=".as_ref(), value]);
        }
    }
    // The arguments and the environment each end in a null pointer.
    (text.len() <= MAX_BYTES && strings + 2 <= MAX_STRINGS).then_some(text)
}

/// Sends or receives one request.
unsafe fn exchange(
    head: &mut Head,
    text: &mut [u8],
    fds: &mut [RawFd; 3],
    call: impl FnOnce(&mut libc::msghdr) -> isize,
) -> isize {
    // SAFETY: zeroes are valid for these structures, and all that they point to outlives `call`.
    let mut message: libc::msghdr = unsafe { mem::zeroed() };
    let mut streams: Streams = unsafe { mem::zeroed() };
    let mut parts = [
        (ptr::from_mut(head).cast(), size_of::<Head>()),
        (text.as_mut_ptr().cast(), text.len()),
    ]
    .map(|(iov_base, iov_len)| libc::iovec { iov_base, iov_len });
    streams.header.cmsg_level = libc::SOL_SOCKET;
    streams.header.cmsg_type = libc::SCM_RIGHTS;
    streams.fds = *fds;
    streams.header.cmsg_len = (size_of::<libc::cmsghdr>() + size_of_val(fds)) as _;
    message.msg_iov = parts.as_mut_ptr();
    message.msg_iovlen = 2;
    message.msg_control = (&raw mut streams).cast();
    message.msg_controllen = size_of::<Streams>() as _;
    let length = call(&mut message);
    *fds = streams.fds;
    length
}

/// The life of the copy, which ends when the socket's other end is closed.
unsafe fn serve(socket: RawFd) -> ! {
    // SAFETY: only system calls follow, on memory that is mapped here and large enough.
    unsafe {
        let map = |size| {
            let access = libc::PROT_READ | libc::PROT_WRITE;
            let kind = libc::MAP_ANONYMOUS | libc::MAP_PRIVATE;
            libc::mmap(ptr::null_mut(), size, access, kind, -1, 0)
        };
        let text = std::slice::from_raw_parts_mut(map(MAX_BYTES).cast::<u8>(), MAX_BYTES);
        let stack = map(STACK_BYTES).byte_add(STACK_BYTES);
        let mut request = Request {
            strings: map(MAX_STRINGS * size_of::<usize>()).cast(),
            ..mem::zeroed()
        };
        let mut all = mem::zeroed();
        libc::sigfillset(&mut all);
        libc::sigprocmask(libc::SIG_SETMASK, &all, ptr::null_mut());
        loop {
            let received = exchange(&mut request.head, text, &mut request.fds, |message| {
                libc::recvmsg(socket, message, libc::MSG_CMSG_CLOEXEC)
            });
            let Some(length) = (received.max(0) as usize).checked_sub(size_of::<Head>()) else {
                libc::_exit(0)
            };
            let mut next = request.strings;
            let environment = request.environment();
            for string in text[..length].split_inclusive(|&byte| byte == 0) {
                // One place is left for the null pointer after the arguments.
                if next.add(1) == environment {
                    next = environment;
                }
                next.write(string.as_ptr().cast());
                next = next.add(1);
            }
            environment.sub(1).write(ptr::null());
            next.max(environment).write(ptr::null());
            request.error = 0;
            // This shares the memory, and waits until the program has started or has failed to.
            let flags = libc::CLONE_PARENT | libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
            let pid = libc::clone(execute, stack, flags, (&raw mut request).cast());
            for fd in request.fds {
                libc::close(fd);
            }
            let reply = [pid, request.error];
            libc::write(socket, reply.as_ptr().cast(), size_of_val(&reply));
        }
    }
}

/// Turns a new process into the program of a [`Request`].
extern "C" fn execute(request: *mut c_void) -> c_int {
    // SAFETY: `serve` has filled the request in, and sleeps until this ends.
    unsafe {
        let request = &mut *request.cast::<Request>();
        request.head.restraints.apply();
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
        // Discards a Ctrl-Z that came before it left the terminal's group: `fg` would not undo it.
        libc::signal(libc::SIGTSTP, libc::SIG_IGN);
        libc::signal(libc::SIGTSTP, libc::SIG_DFL);
        let mut none = mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, ptr::null_mut());
        let mut streams = (0..).zip(request.fds);
        if streams.all(|(number, fd)| libc::dup2(fd, number) >= 0)
            && libc::chdir(*request.strings) == 0
        {
            let arguments = request.strings.add(1);
            libc::execvpe(*arguments, arguments, request.environment());
        }
        request.error = *libc::__errno_location();
    }
    127
}

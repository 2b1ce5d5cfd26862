//! Processes on Windows: a job object for each program, which ends with its descendants.

use super::usage::{Bytes, Drain, Ending, Launch, Snapshot, Usage};
use signal_hook::consts::signal;
use std::fs::{self, Metadata};
use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectBasicAccountingInformation, JobObjectExtendedLimitInformation,
    QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::WaitForSingleObject;

pub type Stream = OwnedHandle;
pub const NOTHING: &str = "NUL";
pub const FATAL_SIGNALS: &[i32] = &[signal::SIGINT, signal::SIGTERM, signal::SIGBREAK];

#[cfg(feature = "cli")]
pub fn kill_group(leader: &mut std::process::Child) -> io::Result<()> {
    leader.kill()
}

pub fn prepare() -> io::Result<()> {
    Ok(())
}

/// The linker need not know: [`hold`] sets the stack.
pub fn link_stack(_: Bytes) -> Option<String> {
    None
}

/// Copies an executable, so that a later build can replace it while the copy runs. The main
/// thread's stack is a field of its header, and the copy gets a judge's.
pub fn hold(executable: &Path, held: &Path, Bytes(stack): Bytes) -> io::Result<()> {
    let mut image = fs::read(executable)?;
    if let Some(reserve) = stack_field(&mut image) {
        reserve.copy_from_slice(&stack.to_le_bytes()[..reserve.len()]);
    }
    // A backtrace looks for its line numbers beside the executable. Most builds do without.
    let symbols = format!(
        "{}.pdb",
        executable.file_stem().unwrap_or_default().display()
    )
    .replace('-', "_");
    let _ = fs::hard_link(
        executable.with_file_name(&symbols),
        held.with_file_name(&symbols),
    );
    fs::write(held, image)
}

/// `SizeOfStackReserve` in the header of a PE file.
fn stack_field(image: &mut [u8]) -> Option<&mut [u8]> {
    const HEADER_POINTER: usize = 0x3c;
    const MAGIC: usize = 24;
    const STACK_RESERVE: usize = 96;
    const MAGIC_OF_64_BITS: [u8; 2] = [0x0b, 0x02];

    let start = u32::from_le_bytes(*image.get(HEADER_POINTER..)?.first_chunk()?);
    let header = image
        .get_mut(start as usize..)
        .filter(|header| header.starts_with(b"PE\0\0"))?;
    let width = if header.get(MAGIC..)?.starts_with(&MAGIC_OF_64_BITS) {
        8
    } else {
        4
    };
    header.get_mut(STACK_RESERVE..STACK_RESERVE + width)
}

#[derive(Debug)]
pub struct Child {
    inner: std::process::Child,
    job: OwnedHandle,
    /// A pipe cannot be polled here, so a thread drains each.
    drains: Vec<JoinHandle<()>>,
}

impl Child {
    pub(super) fn spawn(
        command: &mut Command,
        launch: Launch,
        drains: Vec<Drain>,
    ) -> io::Result<Self> {
        let job = new_job()?;
        let [stdin, stdout, stderr] = launch
            .streams
            .map(|stream| stream.map_or_else(Stdio::inherit, Stdio::from));
        let inner = command.stdin(stdin).stdout(stdout).stderr(stderr).spawn()?;
        // It fails only for a program that has already ended.
        // SAFETY: both handles are open.
        unsafe { AssignProcessToJobObject(job.as_raw_handle(), inner.as_raw_handle()) };
        let drains = drains
            .into_iter()
            .map(|mut drain| thread::spawn(move || while drain.pump() {}));
        Ok(Self {
            inner,
            job,
            drains: drains.collect(),
        })
    }

    /// Waits for the end, at most for `timeout`.
    pub(super) fn wait_for(&mut self, timeout: Duration) -> io::Result<Option<(Ending, Usage)>> {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.inner.as_raw_handle(), timeout.as_millis() as u32) };
        let Some(status) = self.inner.try_wait()? else {
            return Ok(None);
        };
        self.kill(); // Its descendants would live on, and hold its pipes open.
        self.drains.drain(..).for_each(|thread| drop(thread.join()));
        let exit = Ending::Exited(status.code().unwrap_or(-1));
        Ok(Some((
            exit,
            Usage {
                time: self.cpu()?,
                memory: self.peak(),
                ..Usage::default()
            },
        )))
    }

    pub(super) fn sample(&self) -> Snapshot {
        Snapshot {
            cpu: self.cpu().unwrap_or_default(),
            resident: self.peak(),
            ..Snapshot::default()
        }
    }

    pub(super) fn kill(&mut self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
        let _ = self.inner.kill();
    }

    /// That of the program and its descendants.
    fn cpu(&self) -> io::Result<Duration> {
        let mut times = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let job = self.job.as_raw_handle();
        let size = size_of_val(&times) as u32;
        // SAFETY: the handle is open, and the call is given the structure's true size.
        if unsafe {
            QueryInformationJobObject(
                job,
                JobObjectBasicAccountingInformation,
                (&raw mut times).cast(),
                size,
                std::ptr::null_mut(),
            )
        } == 0
        {
            return Err(io::Error::last_os_error());
        }
        Ok(Duration::from_nanos(
            (times.TotalKernelTime + times.TotalUserTime) as u64 * 100,
        ))
    }

    fn peak(&self) -> Option<Bytes> {
        let mut counters = PROCESS_MEMORY_COUNTERS::default();
        let size = size_of_val(&counters) as u32;
        // SAFETY: the handle is open, and the call is given the structure's true size.
        unsafe { K32GetProcessMemoryInfo(self.inner.as_raw_handle(), &mut counters, size) };
        Bytes::measured(counters.PeakWorkingSetSize as u64)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
        let _ = self.inner.wait();
    }
}

/// A job whose processes die when it is closed, as it is when this process dies.
fn new_job() -> io::Result<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    // SAFETY: null asks for the defaults, the handle is new, and the size is the structure's.
    unsafe {
        let job = CreateJobObjectW(std::ptr::null(), std::ptr::null());
        if job.is_null() {
            return Err(io::Error::last_os_error());
        }
        let size = size_of_val(&limits) as u32;
        SetInformationJobObject(
            job,
            JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size,
        );
        Ok(OwnedHandle::from_raw_handle(job))
    }
}

pub fn signal_name(signal: i32) -> String {
    format!("signal {signal}")
}

/// When a file was last written or, if it is a copy, created.
pub fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    metadata.created().ok().max(metadata.modified().ok())
}

#[cfg(feature = "cli")]
pub fn stdin_file() -> io::Result<std::fs::File> {
    use std::os::windows::io::AsHandle;
    Ok(io::stdin().as_handle().try_clone_to_owned()?.into())
}

//! Processes on Windows: a job object for each program, which ends with its descendants.

use super::usage::{Bytes, Exit, Launch, Sample, Tail, Usage};
use std::fs::Metadata;
use std::io::{self, Read};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::process::Command;
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};
use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{GetProcessTimes, WaitForSingleObject};

/// What rustc needs to give a program a judge's stack.
#[cfg(feature = "cli")]
pub fn link_stack(super::Bytes(size): super::Bytes) -> Option<String> {
    Some(if cfg!(target_env = "msvc") {
        format!("-Clink-arg=/STACK:{size}")
    } else {
        format!("-Clink-arg=-Wl,--stack,{size}")
    })
}

pub struct Child {
    pub inner: std::process::Child,
    job: OwnedHandle,
    /// A pipe cannot be polled here, so a thread drains stderr.
    stderr: Option<JoinHandle<Tail>>,
}

impl Child {
    pub(super) fn spawn(command: &mut Command, _: Launch) -> io::Result<Self> {
        let job = new_job()?;
        let mut inner = command.spawn()?;
        // It fails only for a program that has already ended.
        // SAFETY: both handles are open.
        unsafe { AssignProcessToJobObject(job.as_raw_handle(), inner.as_raw_handle()) };
        let stderr = inner.stderr.take().map(|mut pipe| {
            thread::spawn(move || {
                let (mut tail, mut buffer) = (Tail::default(), [0; 4096]);
                while let Ok(read @ 1..) = pipe.read(&mut buffer) {
                    tail.push(&buffer[..read]);
                }
                tail
            })
        });
        Ok(Self { inner, job, stderr })
    }

    /// Waits for the end, at most for `timeout`.
    pub(super) fn wait_for(
        &mut self,
        timeout: Duration,
        tail: &mut Tail,
    ) -> io::Result<Option<(Exit, Usage)>> {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.inner.as_raw_handle(), timeout.as_millis() as u32) };
        let Some(status) = self.inner.try_wait()? else {
            return Ok(None);
        };
        self.kill(); // Its descendants would live on, and hold its pipes open.
        *tail = self
            .stderr
            .take()
            .and_then(|thread| thread.join().ok())
            .unwrap_or_default();
        let exit = Exit::Code(status.code().unwrap_or(-1));
        Ok(Some((
            exit,
            Usage {
                cpu: self.cpu()?,
                memory: self.peak(),
            },
        )))
    }

    pub(super) fn sample(&self) -> Sample {
        Sample {
            cpu: self.cpu().unwrap_or_default(),
            resident: self.peak(),
            ..Sample::default()
        }
    }

    pub(super) fn kill(&mut self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
        let _ = self.inner.kill();
    }

    fn cpu(&self) -> io::Result<Duration> {
        let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
        let process = self.inner.as_raw_handle();
        // SAFETY: the handle is open, and the pointers are to live locals.
        if unsafe { GetProcessTimes(process, &mut created, &mut exited, &mut kernel, &mut user) }
            == 0
        {
            return Err(io::Error::last_os_error());
        }
        let ticks =
            |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
        Ok(Duration::from_nanos((ticks(kernel) + ticks(user)) * 100))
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

/// When a file was created here, which for a copy is later than its modification time.
pub fn placed(metadata: &Metadata) -> io::Result<SystemTime> {
    metadata.created()
}

#[cfg(feature = "cli")]
pub fn stdin_file() -> io::Result<std::fs::File> {
    use std::os::windows::io::AsHandle;
    Ok(io::stdin().as_handle().try_clone_to_owned()?.into())
}

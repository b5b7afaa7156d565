//! Times the reviewer in a pseudo-terminal: from a key going in to its frame coming out.

use std::{
    io::{Read, Write},
    path::Path,
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::{BINARY, Outcome};

/// Every frame ends by hiding the cursor.
const FRAME_END: &[u8] = b"\x1b[?2026l";

pub struct Screen {
    _master: Box<dyn MasterPty>,
    input: Box<dyn Write + Send>,
    frames: Receiver<Instant>,
    child: Box<dyn Child + Send + Sync>,
    pub first_frame: Duration,
}

impl Screen {
    pub fn open(root: &Path, plan: &str) -> Outcome<Self> {
        let pair = native_pty_system().openpty(PtySize { rows: 50, cols: 200, pixel_width: 0, pixel_height: 0 })?;
        let mut command = CommandBuilder::from_argv([BINARY, "plan", plan].map(Into::into).to_vec());
        command.cwd(root);
        crate::own_folders(root).into_iter().for_each(|(name, folder)| command.env(name, folder));
        let (mut reader, (sender, frames)) = (pair.master.try_clone_reader()?, mpsc::channel());
        std::thread::spawn(move || {
            let (mut bytes, mut tail) = ([0; 1 << 16], Vec::new());
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                tail.drain(..tail.len().saturating_sub(FRAME_END.len()));
                tail.extend(&bytes[..count]);
                if tail.ends_with(FRAME_END) {
                    let _ = sender.send(Instant::now());
                }
            }
        });
        let start = Instant::now();
        let child = pair.slave.spawn_command(command)?;
        let first_frame = frames.recv_timeout(Duration::from_secs(10))? - start;
        Ok(Self { input: pair.master.take_writer()?, _master: pair.master, frames, child, first_frame })
    }

    pub fn press(&mut self, key: char) -> Outcome<Duration> {
        // Frames for code that is still being highlighted must not be taken for this key's.
        while self.frames.recv_timeout(Duration::from_millis(20)).is_ok() {}
        let start = Instant::now();
        self.input.write_all(key.to_string().as_bytes())?;
        Ok(self.frames.recv_timeout(Duration::from_secs(10))?.saturating_duration_since(start))
    }

    /// The share of a core that it uses while nothing happens; `None` without Linux's `/proc`.
    pub fn idle_share(&mut self) -> Option<f64> {
        const WATCHED: Duration = Duration::from_secs(5);
        let tasks = format!("/proc/{}/task", self.child.process_id()?);
        let of_thread = |thread: std::fs::DirEntry| {
            std::fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse::<f64>().ok()
        };
        let nanoseconds = || std::fs::read_dir(&tasks).ok()?.flatten().map(of_thread).sum::<Option<f64>>();
        std::thread::sleep(Duration::from_secs(1));
        let before = nanoseconds()?;
        std::thread::sleep(WATCHED);
        Some((nanoseconds()? - before) / WATCHED.as_nanos() as f64)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

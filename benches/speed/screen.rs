//! Times the reviewer in a pseudo-terminal: from a key going in to its frame coming out.

use std::{
    io::{Read, Write},
    num::NonZero,
    path::Path,
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::{BINARY, Outcome};

/// Every frame is one synchronised update.
const FRAME_END: &[u8] = b"\x1b[?2026l";

const COLUMNS: NonZero<u16> = NonZero::new(200).expect("not zero");
const ROWS: NonZero<u16> = NonZero::new(50).expect("not zero");

pub struct Screen {
    _master: Box<dyn MasterPty>,
    input: Box<dyn Write + Send>,
    /// When each frame ended, and its bytes.
    frames: Receiver<(Instant, Vec<u8>)>,
    shown: vt100::Parser,
    child: Box<dyn Child + Send + Sync>,
    pub first_frame: Duration,
}

impl Screen {
    pub fn open(root: &Path, plan: &str) -> Outcome<Self> {
        Self::start(root, &[BINARY, "plan", plan])
    }

    pub fn start(root: &Path, words: &[&str]) -> Outcome<Self> {
        let pair = native_pty_system().openpty(PtySize {
            rows: ROWS.get(),
            cols: COLUMNS.get(),
            pixel_width: 0,
            pixel_height: 0,
        })?;
        let mut command = CommandBuilder::from_argv(words.iter().map(Into::into).collect());
        command.cwd(root);
        crate::own_folders(root).into_iter().for_each(|(name, folder)| command.env(name, folder));
        let (mut reader, (sender, frames)) = (pair.master.try_clone_reader()?, mpsc::channel());
        std::thread::spawn(move || {
            let (mut bytes, mut tail) = ([0; 1 << 16], Vec::new());
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                tail.extend(&bytes[..count]);
                if tail.ends_with(FRAME_END) {
                    let _ = sender.send((Instant::now(), std::mem::take(&mut tail)));
                }
            }
        });
        let start = Instant::now();
        let child = pair.slave.spawn_command(command)?;
        let (input, shown) = (pair.master.take_writer()?, vt100::Parser::new(ROWS, COLUMNS, 0));
        let mut screen = Self { input, _master: pair.master, frames, shown, child, first_frame: Duration::ZERO };
        screen.first_frame = screen.next_frame(Duration::from_secs(30))? - start;
        Ok(screen)
    }

    fn next_frame(&mut self, patience: Duration) -> Outcome<Instant> {
        let (end, bytes) = self.frames.recv_timeout(patience)?;
        self.shown.process(&bytes);
        Ok(end)
    }

    /// From the key to the next frame.
    pub fn press(&mut self, key: char) -> Outcome<Duration> {
        self.press_for(&key.to_string(), "")
    }

    /// From the keys to the first frame that has `awaited` in it.
    pub fn press_for(&mut self, keys: &str, awaited: &str) -> Outcome<Duration> {
        // Frames for code that is still being highlighted must not be taken for this key's.
        while self.next_frame(Duration::from_millis(20)).is_ok() {}
        let start = Instant::now();
        self.input.write_all(keys.as_bytes())?;
        loop {
            let end = self.next_frame(Duration::from_secs(30)).map_err(|_| format!("no frame with {awaited:?}"))?;
            if awaited.is_empty() || self.shows(awaited) {
                return Ok(end.saturating_duration_since(start));
            }
        }
    }

    pub fn wait_until_quiet(&mut self) {
        while self.next_frame(Duration::from_secs(2)).is_ok() {}
    }

    pub fn shows(&self, text: &str) -> bool {
        self.shown.screen().contents().contains(text)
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

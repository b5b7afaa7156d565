//! A pseudo-terminal with the binary in it. Tests wait for the screen to show something; they never sleep.

use std::{
    io::{Read, Write},
    num::NonZero,
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::common::{BINARY, Project};

/// Only a test that is going to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

pub const SAVE: &str = "\x13";
pub const ENTER: &str = "\r";
pub const ESCAPE: &str = "\x1b";
pub const DOWN: &str = "\x1b[B";

pub struct Terminal {
    master: Box<dyn MasterPty>,
    input: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    child: Box<dyn Child + Send + Sync>,
    pub parser: vt100::Parser,
    /// Every byte that the program wrote.
    pub written: Vec<u8>,
    /// False for a program other than specwalk, whose frames cannot be told apart.
    pub has_frames: bool,
}

fn size(columns: u16, rows: u16) -> PtySize {
    PtySize { rows, cols: columns, pixel_width: 0, pixel_height: 0 }
}

fn cells(count: u16) -> NonZero<u16> {
    NonZero::new(count).expect("a size")
}

impl Terminal {
    /// The demo's unreviewed plan, on a roomy screen.
    pub fn on_plan(project: &Project) -> Self {
        let mut terminal = Self::start(project, &["plan", "rate-limits", "--as", "first"], (160, 45));
        terminal.sees("2 Findings");
        terminal
    }

    pub fn start(project: &Project, arguments: &[&str], size: (u16, u16)) -> Self {
        Self::run(project, &[&[BINARY], arguments].concat(), size, &[])
    }

    pub fn run(project: &Project, words: &[&str], (columns, rows): (u16, u16), variables: &[(&str, &str)]) -> Self {
        let pair = native_pty_system().openpty(size(columns, rows)).expect("a pseudo-terminal");
        let mut command = CommandBuilder::from_argv(words.iter().map(Into::into).collect());
        command.cwd(&project.root);
        ["TMUX", "VISUAL", "EDITOR"].iter().for_each(|name| command.env_remove(name));
        project.environment().iter().for_each(|(name, value)| command.env(name, value));
        variables.iter().for_each(|(name, value)| command.env(name, value));
        let child = pair.slave.spawn_command(command).expect("the program starts");
        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().expect("its output"), mpsc::channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                let _ = sender.send(bytes[..count].to_vec());
            }
        });
        let (input, parser) =
            (pair.master.take_writer().expect("its input"), vt100::Parser::new(cells(rows), cells(columns), 0));
        Self { master: pair.master, input, output, child, parser, written: Vec::new(), has_frames: true }
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.input.write_all(keys.as_bytes()).expect("the keys are taken");
        self
    }

    pub fn click(&mut self, text: &str) -> &mut Self {
        let screen = self.sees(text).text();
        let found =
            screen.lines().enumerate().find_map(|(row, line)| Some((row, line[..line.find(text)?].chars().count())));
        let (row, column) = found.expect("it is on one line");
        self.press(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", column + 1, row + 1))
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.parser.screen_mut().set_size(cells(rows), cells(columns));
        self.master.resize(size(columns, rows)).expect("a new size");
        self
    }

    pub fn text(&self) -> String {
        let screen = self.parser.screen();
        screen.rows(0, screen.size().1.get()).map(|row| row.trim_end().to_owned() + "\n").collect()
    }

    /// False once the program has closed the terminal.
    #[track_caller]
    fn read(&mut self, deadline: Instant, awaited: &str) -> bool {
        match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(bytes) => {
                self.parser.process(&bytes);
                self.written.extend(bytes);
                true
            }
            Err(RecvTimeoutError::Disconnected) => false,
            Err(RecvTimeoutError::Timeout) => panic!("waited in vain for {awaited}:\n{}", self.text()),
        }
    }

    /// A frame is one synchronised update, so half of one is never judged.
    #[track_caller]
    pub fn until(&mut self, awaited: &str, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while self.has_frames && self.parser.screen().alternate_screen() && !self.written.ends_with(b"\x1b[?2026l")
            || !holds(self)
        {
            assert!(self.read(deadline, awaited), "it ended before {awaited}:\n{}", self.text());
        }
        self
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        self.until(&format!("{text:?}"), |terminal| terminal.text().contains(text))
    }

    #[track_caller]
    pub fn no_longer_sees(&mut self, text: &str) -> &mut Self {
        self.until(&format!("{text:?} to go"), |terminal| !terminal.text().contains(text))
    }

    /// Signs the stage, past the list of what was not looked at.
    #[track_caller]
    pub fn approve(&mut self) -> &mut Self {
        self.press("P").sees("Sign the plan?").press(ENTER)
    }

    pub fn signal(&mut self, name: &str) -> &mut Self {
        let id = self.child.process_id().expect("it runs").to_string();
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &format!("kill -{name} {id}")])
                .status()
                .expect("kill")
                .success()
        );
        self
    }

    /// Waits for the program's end, and returns its exit status.
    #[track_caller]
    pub fn ends(&mut self) -> u32 {
        let deadline = Instant::now() + PATIENCE;
        while self.read(deadline, "its end") {}
        self.child.wait().expect("its status").exit_code()
    }

    pub fn is_restored(&self) -> bool {
        let screen = self.parser.screen();
        let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
        !screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste() && !has_mouse
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

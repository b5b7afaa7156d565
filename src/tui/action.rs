//! Everything that a key can do. Hints, help, the palette and the keys page all come from this one table.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Motion {
    Up,
    Down,
    Left,
    Right,
    Top,
    Bottom,
    PageUp,
    PageDown,
    PreviousHeading,
    NextHeading,
}

impl Motion {
    /// Where it takes a cursor in a list of which `page` rows show.
    pub fn in_list(self, cursor: usize, length: usize, page: usize) -> usize {
        let moved = match self {
            Self::Up | Self::PreviousHeading => cursor.saturating_sub(1),
            Self::Down | Self::NextHeading => cursor + 1,
            Self::PageUp => cursor.saturating_sub(page.div_ceil(2).max(1)),
            Self::PageDown => cursor + page.div_ceil(2).max(1),
            Self::Top => 0,
            Self::Bottom => length,
            Self::Left | Self::Right => cursor,
        };
        moved.min(length.saturating_sub(1))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum PaneId {
    Artifact,
    /// What the artifact is split with: the upstream document, a diff, a source file, or what changed.
    Beside,
    Findings,
    /// In the walkthrough, the task's notes stand in its place.
    Dependencies,
    Coverage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Action {
    Move(Motion),
    Open,
    Close,
    JumpBack,
    NextPane,
    PreviousPane,
    Focus(PaneId),
    Zoom,
    Split,
    PreviousPhase,
    NextPhase,
    PreviousStage,
    NextStage,
    Topics,
    NextDecision,
    AskForFix,
    Accept,
    Wontfix,
    Fixed,
    Reopen,
    Keep,
    NewFinding,
    Question,
    Suggest,
    SuggestDeleting,
    Select,
    Note,
    AllPhases,
    FilterSeverity,
    FilterVerdict,
    Repair,
    Restore,
    Merge,
    SignPhase,
    SignStage,
    Recheck,
    Editor,
    Changes,
    Undo,
    Redo,
    Save,
    Preview,
    Quit,
    TaskDiff,
    PlanByFile,
    FindFile,
    Uses,
    Outline,
    FoldAll,
    Search,
    SearchNext,
    SearchPrevious,
    NextView,
    ListView,
    ConfirmLink,
    RejectLink,
    ClearLink,
    ConfirmStrong,
    ReportGap,
    Overrule,
    Base,
    Attach,
    Walkthrough,
    Copy,
    Send,
    HandOver,
    Follow,
    Advisor,
    Palette,
    Help,
    Suspend,
    Redraw,
}

pub struct Entry {
    pub action: Action,
    /// What the user's configuration calls it.
    pub name: &'static str,
    /// The default keys, with spaces between them.
    pub keys: &'static str,
    pub help: &'static str,
}

const fn entry(action: Action, name: &'static str, keys: &'static str, help: &'static str) -> Entry {
    Entry { action, name, keys, help }
}

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    GROUPS.iter().flat_map(|(_, entries)| *entries)
}

pub const GROUPS: &[(&str, &[Entry])] = &[
    (
        "Decide",
        &[
            entry(Action::NextDecision, "next", "space", "go to the next finding or question that needs a decision"),
            entry(Action::AskForFix, "ask-for-fix", "x", "ask for a fix: it stays open, and waits for its author"),
            entry(Action::Accept, "accept", "a", "fine as is: the finding is no fault (stored as accepted)"),
            entry(Action::Wontfix, "wontfix", "w", "won't fix: it is a fault, but it stays"),
            entry(Action::Fixed, "fixed", "f", "mark it fixed"),
            entry(Action::Reopen, "reopen", "o", "reopen it"),
            entry(Action::NewFinding, "new-finding", "c", "write a finding on the selected lines"),
            entry(Action::Question, "question", "Q", "ask the author a question about the selected lines"),
            entry(Action::Suggest, "suggest", "E", "suggest another text for the selected lines"),
            entry(Action::SuggestDeleting, "suggest-deleting", "D", "ask the author to delete the selected lines"),
            entry(Action::Select, "select", "v", "select lines or rows"),
            entry(Action::Note, "note", "m", "reply to the finding; right after a verdict, to the one just decided"),
            entry(
                Action::Keep,
                "keep",
                "K",
                "keep the reopened verdicts, or confirm a stage after an earlier one changed",
            ),
            entry(Action::Repair, "repair", "R", "show the change that mends the finding, where there is one"),
        ],
    ),
    (
        "Sign and save",
        &[
            entry(Action::SignPhase, "sign-phase", "p", "sign this phase"),
            entry(Action::SignStage, "sign-stage", "P", "sign the whole stage"),
            entry(Action::Save, "save", "ctrl-s", "save"),
            entry(Action::Preview, "preview", "S", "preview the save"),
            entry(Action::Undo, "undo", "u", "undo"),
            entry(Action::Redo, "redo", "ctrl-r", "redo"),
            entry(Action::Send, "send", "Y", "send your comments to the author who waits, or open a waiting request"),
            entry(Action::Copy, "copy", "y", "copy the open findings as Markdown"),
            entry(Action::Quit, "quit", "q ctrl-c", "quit; asks if anything is unsaved"),
        ],
    ),
    (
        "Go to",
        &[
            entry(Action::PreviousPhase, "previous-phase", "[", "previous phase; in the walkthrough, previous task"),
            entry(Action::NextPhase, "next-phase", "]", "next phase; in the walkthrough, next task"),
            entry(Action::PreviousStage, "previous-stage", "<", "previous stage"),
            entry(Action::NextStage, "next-stage", ">", "next stage"),
            entry(Action::Topics, "topics", "t", "the topic list"),
            entry(Action::Walkthrough, "walkthrough", "W", "walk through the plan, one task at a time"),
            entry(Action::NextPane, "next-pane", "tab", "next pane"),
            entry(Action::PreviousPane, "previous-pane", "backtab", "previous pane"),
            entry(Action::Focus(PaneId::Artifact), "artifact", "1", "the artifact"),
            entry(Action::Focus(PaneId::Findings), "findings", "2", "the findings"),
            entry(Action::Focus(PaneId::Dependencies), "dependencies", "3", "the dependency graph"),
            entry(Action::Focus(PaneId::Coverage), "coverage", "4", "the coverage matrix"),
            entry(Action::Zoom, "zoom", "z", "zoom the pane"),
            entry(Action::JumpBack, "jump-back", "ctrl-o", "jump back"),
        ],
    ),
    (
        "Read",
        &[
            entry(Action::Open, "open", "enter", "open a path, a name, a fold, or a question's next evidence"),
            entry(Action::Close, "close", "esc", "close or cancel"),
            entry(Action::Split, "split", "|", "split with the upstream document"),
            entry(Action::Changes, "changes", "d", "show what changed since signing"),
            entry(Action::Outline, "outline", "O", "jump to a file or a heading"),
            entry(Action::FoldAll, "fold-all", "Z", "fold or unfold all code"),
            entry(Action::Search, "search", "/", "search"),
            entry(Action::SearchNext, "search-next", "n", "next match"),
            entry(Action::SearchPrevious, "search-previous", "N", "previous match"),
            entry(Action::Editor, "editor", "e", "open $EDITOR at this line"),
            entry(Action::Recheck, "check", "r", "read and check again"),
            entry(Action::AllPhases, "all-phases", "*", "list all phases, or only this one"),
            entry(Action::FilterSeverity, "filter-severity", "!", "filter findings by severity"),
            entry(Action::FilterVerdict, "filter-verdict", "=", "filter findings by verdict"),
        ],
    ),
    (
        "Code",
        &[
            entry(Action::TaskDiff, "task-diff", "C", "preview this task as a diff"),
            entry(Action::PlanByFile, "plan-diff", "B", "preview the whole plan as a diff, by file"),
            entry(Action::FindFile, "find-file", "ctrl-p", "open a file of the project by its name"),
            entry(Action::Uses, "uses", "U", "list the uses of a name on this line"),
        ],
    ),
    (
        "Graph and matrix",
        &[
            entry(Action::NextView, "next-view", "M", "next matrix or graph"),
            entry(Action::ListView, "list-view", "L", "matrix as a list, graph as neighbours, diff of all files"),
            entry(Action::ConfirmLink, "confirm-link", "+", "confirm or add the link"),
            entry(Action::RejectLink, "reject-link", "-", "reject the link"),
            entry(Action::ClearLink, "clear-link", "backspace", "take back the decision on the link"),
            entry(Action::ConfirmStrong, "confirm-strong", "A", "confirm all strong suggestions"),
            entry(Action::ReportGap, "report-gap", "F", "make a finding of a row with no link"),
        ],
    ),
    (
        "Result",
        &[
            entry(Action::Overrule, "overrule", "s", "overrule the status of the selected tasks"),
            entry(Action::Attach, "attach", "T", "attach the diff's hunk to a task"),
            entry(Action::Base, "base", "b", "choose the base from the log"),
        ],
    ),
    (
        "Together",
        &[
            entry(Action::HandOver, "hand-over", "H", "hand the keyboard to the other name"),
            entry(Action::Follow, "follow", "J", "join the driver, or break away"),
            entry(Action::Merge, "merge", "X", "merge the reviews that git left in conflict"),
            entry(Action::Restore, "restore", "I", "bring back a review that was removed from its file"),
            entry(Action::Advisor, "advisor", "@", "ask the advisor for findings, or cancel that"),
        ],
    ),
    (
        "Move",
        &[
            entry(Action::Move(Motion::Down), "down", "j down", "down"),
            entry(Action::Move(Motion::Up), "up", "k up", "up"),
            entry(Action::Move(Motion::Left), "left", "h left", "left"),
            entry(Action::Move(Motion::Right), "right", "l right", "right"),
            entry(Action::Move(Motion::Top), "top", "g home", "to the top"),
            entry(Action::Move(Motion::Bottom), "bottom", "G end", "to the bottom"),
            entry(Action::Move(Motion::PageDown), "page-down", "ctrl-d pagedown", "half a page down"),
            entry(Action::Move(Motion::PageUp), "page-up", "ctrl-u pageup", "half a page up"),
            entry(Action::Move(Motion::NextHeading), "next-heading", "}", "next heading"),
            entry(Action::Move(Motion::PreviousHeading), "previous-heading", "{", "previous heading"),
        ],
    ),
    (
        "Other",
        &[
            entry(Action::Palette, "palette", ":", "any action by name"),
            entry(Action::Help, "help", "?", "this list of keys"),
            entry(Action::Suspend, "suspend", "ctrl-z", "suspend"),
            entry(Action::Redraw, "redraw", "ctrl-l", "draw the screen again"),
        ],
    ),
];

impl Motion {
    pub fn is_sideways(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }
}

impl PaneId {
    pub fn is_for_reading(self) -> bool {
        matches!(self, Self::Artifact | Self::Beside)
    }
}

//! The stable ids of findings and of reviews.

use serde::{Deserialize, Serialize};

/// One kind of thing that can be wrong. The shipped rubrics say what each means, and what it costs.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[cfg_attr(test, derive(strum::EnumIter))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum FindingId {
    // How an answer is shown.
    ExtraOutput,
    RewordedMessage,
    PathFormat,
    PictureFormat,
    PictureCropped,
    MarkedEnds,
    MissingEcho,
    WrongEcho,
    MissingVerdict,
    ClosingDialog,
    Inexact,

    // The search, and what is said of it.
    SearchOrder,
    MissingDirection,
    MarkOnRemoval,
    MarkOnAdding,
    AgendasSwapped,
    OneAgenda,
    ExploredAsPath,
    PathReversed,
    RowColumnSwapped,
    PathConsumed,
    DeadEndsKept,
    StateNotReset,
    NoStartCheck,
    NeverSaysNotSolved,
    MazeNotPrinted,
    BadFileAccepted,
    VerdictsSwapped,
    BothVerdicts,
    ConstantVerdict,
    NeverSaysNoPath,
    ExceptionWhenUnsolvable,
    PathNotShown,
    FixedSize,
    NoSearch,

    // A Stack, or an agenda, that does not work.
    StackDoesNothing,
    StackNotLifo,
    StackLosesItems,
    StackCannotGrow,
    StackWrongPop,
    StackWrongPeek,
    StackWrongSize,
    StackWrongIsEmpty,
    StackNoException,
    StackWrongException,
    StackBrokenAfterException,
    StackOneType,
    StackSharedStorage,
    StackInefficient,
    AgendaBroken,

    // The handouts' rules for the classes.
    JavaStack,
    NoRecursion,
    PathNotOnStack,
    StackNotGeneric,
    StackNotAdt,
    StackConstructor,
    StackExposedField,
    StackExtraMember,
    ExceptionUnchecked,
    TeststackExtraMember,
    SolverSignature,
    AgendaInterface,
    AgendaClasses,
    NoCellArray,
    NoToString,
    AgendaUnused,

    CompileSlip,

    // These have no cost of their own, and lose what their checks do.
    MissingFile,
    JavadocHandedIn,
    CompileError,
    UncheckedArgument,
    AntTarget,
    TeststackMisses,
    TestFailed,
    WrongAnswer,
    Crash,
    OverLimit,
    NotRun,
    /// Stands, in a student's copy, for whatever only hidden checks show.
    Hidden,
}

impl FindingId {
    /// Whether it loses what its checks do, and so cannot be given a cost.
    pub fn is_priced_by_checks(self) -> bool {
        self >= Self::MissingFile
    }

    /// Whether it is about how an answer is shown, and leaves the answer standing.
    pub fn is_cosmetic(self) -> bool {
        self < Self::SearchOrder
    }

    /// Whether each check that shows it shows another mistake, as with two missing files.
    pub fn is_per_check(self) -> bool {
        matches!(
            self,
            Self::MissingFile
                | Self::CompileError
                | Self::UncheckedArgument
                | Self::AntTarget
                | Self::TestFailed
                | Self::AgendaBroken
        )
    }
}

/// One kind of thing that the grader cannot decide.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ReviewId {
    /// TestStack calls members that only the student's own Stack has.
    OwnMembers,
    /// TestStack reports an error on a stack that is correct.
    ComplainsOfCorrectStack,
    /// No copy of TestStack that reports its branches would compile.
    TeststackNotFollowed,
    /// No way was found to put items on an agenda and take them off.
    AgendaNotDriven,
    /// The sources or build.xml may need another JDK than the one in use.
    OtherJdk,
    /// Several versions were handed in, and nothing shows which one counts.
    SeveralVersions,
    /// A slip can be mended in two ways, which behave differently.
    AmbiguousMend,
    /// One item has two marks.
    ConflictingMarks,
    /// JUnit skipped one of the course's tests.
    TestNotRun,
    /// What the program prints could not be read as an answer.
    OutputNotRead,
}

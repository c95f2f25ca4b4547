//! What a verb says was done, and which changes can make that true.

use super::ChangeKind;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Act {
    Save,
    Change,
    Delete,
    /// Removing an attendee edits a record; removing a meeting deletes one.
    Remove,
    /// Cancelling may delete a record, set its status, or only drop a proposal.
    Cancel,
    Send,
    /// Approving or rejecting somebody's request.
    Decide,
    /// "Done", "처리했어요": whatever was asked for.
    Finish,
    /// "Your lunch is booked for noon": a description, unless it answers an order to book it.
    Reassure,
}

impl Act {
    pub(super) fn fits(self, kind: ChangeKind) -> bool {
        use ChangeKind::{Created, Deleted, Other, Updated};
        match self {
            Self::Save | Self::Reassure => matches!(kind, Created | Updated),
            Self::Change | Self::Decide => kind == Updated,
            Self::Delete => kind == Deleted,
            Self::Remove | Self::Cancel => matches!(kind, Deleted | Updated),
            Self::Send => kind == Other,
            Self::Finish => true,
        }
    }

    /// Whether both verbs could describe one change.
    pub(super) fn overlaps(self, other: Self) -> bool {
        use ChangeKind::{Created, Deleted, Other, Updated};
        [Created, Updated, Deleted, Other]
            .into_iter()
            .any(|kind| self.fits(kind) && other.fits(kind))
    }
}

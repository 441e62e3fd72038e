//! Size, count and index lines, and the check that the boards below them agree.

use super::error::{ParseBoardError, Place, Problem};
use super::grid::integer;
use super::tokens::{Divider, NUMBER_DIGITS, Token, is_letter};
use crate::tiles::size::Size;

/// What a line that looks like tiles may mean instead, if it stands above a board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heading {
    /// `3`: a side, a count or an index.
    Number(usize),
    /// `3.`
    Index,
    /// `3x2`, which is width by height.
    Size(Size),
    /// `3 2`, in either order.
    Sides(Size),
    /// A title that could also be tiles: `a,b,c` as hexadecimal, or `Level 3` as a blank and a 3.
    Title,
}

impl Heading {
    pub(super) fn of(tokens: &[Token]) -> Option<Self> {
        let number = |text: &str| match text.as_bytes() {
            [b'0', _, ..] => None,
            _ => integer(text.strip_suffix(".0").unwrap_or(text)),
        };
        let size = |width, height| Size::new(number(width)?, number(height)?).ok();
        match tokens {
            // A number of over six digits is a board, unless it is round, like a million.
            [only] if only.text.trim_end_matches("000").len() > NUMBER_DIGITS => None,
            [only] => match only.text.split_once(['x', 'X', '*']) {
                Some((width, height)) => size(width, height).map(Self::Size),
                None if only.text.strip_suffix('.').and_then(number).is_some() => Some(Self::Index),
                None => number(only.text).map(Self::Number),
            },
            _ if tokens.iter().all(|token| is_letter(token.text)) => Some(Self::Title),
            // A judge's input ends with it: no more boards.
            [first, second] if first.text == "0" && second.text == "0" => Some(Self::Number(0)),
            [first, second] if second.separators < 2 && second.divider != Divider::Row => {
                size(first.text, second.text).map(Self::Sides)
            }
            [width, times, height] if matches!(times.text, "x" | "X" | "*") => {
                size(width.text, height.text).map(Self::Size)
            }
            _ => None,
        }
    }

    pub(super) fn size(self) -> Option<Size> {
        match self {
            Self::Size(size) | Self::Sides(size) => Some(size),
            _ => None,
        }
    }
}

/// A heading, and the boards below it so far. They show whether a number is a size, a count or an
/// index.
#[derive(Clone, Copy)]
struct Claim {
    heading: Heading,
    place: Place,
    boards: usize,
    /// Whether the number is the side, tile count or cell count of each board: 3, 8 or 9 for 3×3.
    is_size: bool,
}

#[derive(Default)]
pub(super) struct Headings {
    size: Option<Claim>,
    /// The first of two number lines with no board between them. It applies to all later boards.
    outer: Option<Claim>,
    /// The latest number line. It applies to the boards down to the next number line.
    inner: Option<Claim>,
    boards: usize,
}

impl Headings {
    pub(super) fn add(&mut self, heading: Heading, place: Place) -> Result<(), ParseBoardError> {
        let claim = Claim {
            heading,
            place,
            boards: 0,
            is_size: true,
        };
        let ended = match heading {
            Heading::Index | Heading::Title => None,
            Heading::Size(_) | Heading::Sides(_) => self.size.replace(claim),
            Heading::Number(_) => match self.inner.replace(claim) {
                Some(last) if last.boards == 0 && self.outer.is_none() => self.outer.replace(last),
                last => last,
            },
        };
        ended.map_or(Ok(()), |claim| self.check(claim))
    }

    /// The last size line.
    pub(super) fn size(&self) -> Option<Heading> {
        Some(self.size?.heading)
    }

    /// The last number.
    pub(super) fn number(&self) -> Option<Heading> {
        Some(self.inner?.heading)
    }

    /// Counts a board, and checks it against the last size line.
    pub(super) fn count(&mut self, found: Size, place: Place) -> Result<(), ParseBoardError> {
        self.boards = self.boards.saturating_add(1);
        let names = [found.width(), found.cells() - 1, found.cells()].map(Heading::Number);
        let claims = [&mut self.size, &mut self.outer, &mut self.inner];
        for claim in claims.into_iter().flatten() {
            claim.boards = claim.boards.saturating_add(1);
            claim.is_size &= found.width() == found.height() && names.contains(&claim.heading);
        }
        let expected = self.size().and_then(Heading::size).unwrap_or(found);
        if found == expected || Size::new(found.height(), found.width()) == Ok(expected) {
            return Ok(());
        }
        Err(place.error(Problem::WrongSize { found, expected }))
    }

    /// Checks that the input may end here.
    pub(super) fn finish(&self) -> Result<(), ParseBoardError> {
        if self.boards == 0 {
            return Err(Place::START.error(Problem::NoBoard));
        }
        let mut claims = [self.size, self.outer, self.inner].into_iter().flatten();
        claims.try_for_each(|claim| self.check(claim))
    }

    /// Checks a claim after its last board.
    fn check(&self, claim: Claim) -> Result<(), ParseBoardError> {
        let (boards, is_size) = (claim.boards, claim.is_size && claim.boards > 0);
        let is_index = |number| boards == 1 && (self.boards - 1..=self.boards).contains(&number);
        Err(claim.place.error(match claim.heading {
            Heading::Number(number) if number != boards && !is_index(number) && !is_size => {
                Problem::WrongNumber { number, boards }
            }
            Heading::Size(size) | Heading::Sides(size) if boards == 0 => Problem::UnusedSize(size),
            _ => return Ok(()),
        }))
    }
}

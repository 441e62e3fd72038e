//! Size, count and index lines, and whether the boards below them bear them out.

use super::{
    error::{ParseBoardError, Place, Problem},
    record::Heading,
};
use crate::tiles::Size;

/// A number on a line of its own. What it means shows only in the boards that follow.
#[derive(Debug)]
struct Number {
    value: usize,
    place: Place,
    boards: usize,
    /// Every board so far is a square that it names: 3, 8 or 9 for 3×3.
    is_size: bool,
}

impl Number {
    /// `total` is the number of boards in the input so far.
    fn check(&self, total: usize) -> Result<(), ParseBoardError> {
        let (number, boards) = (self.value, self.boards);
        let is_index = boards == 1 && (number == total || number + 1 == total);
        if number == boards || is_index || (self.is_size && boards > 0) {
            return Ok(());
        }
        Err(self.place.error(Problem::WrongNumber { number, boards }))
    }
}

#[derive(Debug)]
struct SizeLine {
    size: Size,
    place: Place,
    is_width_first: bool,
    is_used: bool,
}

#[derive(Debug, Default)]
pub(super) struct Headings {
    /// A number straight above another, which speaks for the rest of the input.
    outer: Option<Number>,
    /// The last number, which speaks for the boards down to the next.
    inner: Option<Number>,
    size: Option<SizeLine>,
    boards: usize,
}

impl Headings {
    pub(super) fn add(&mut self, heading: Heading, place: Place) -> Result<(), ParseBoardError> {
        match heading {
            Heading::Index => {}
            Heading::Number(value) => {
                match self.inner.replace(Number {
                    value,
                    place,
                    boards: 0,
                    is_size: true,
                }) {
                    Some(last) if last.boards == 0 && self.outer.is_none() => {
                        self.outer = Some(last);
                    }
                    Some(last) => last.check(self.boards)?,
                    None => {}
                }
            }
            Heading::Size(size) | Heading::Sides(size) => {
                self.check_size_is_used()?;
                let is_width_first = heading == Heading::Size(size);
                self.size = Some(SizeLine {
                    size,
                    place,
                    is_width_first,
                    is_used: false,
                });
            }
        }
        Ok(())
    }

    /// The size that the last size line gave, perhaps with its sides the other way round.
    pub(super) fn size(&self) -> Option<Size> {
        self.size.as_ref().map(|line| line.size)
    }

    /// The size of a flat list, if the last size line settles it.
    pub(super) fn flat_size(&self) -> Option<Size> {
        self.size
            .as_ref()
            .filter(|line| line.is_width_first)
            .map(|line| line.size)
    }

    /// Whether the last number may announce rows of this length.
    pub(super) fn suggest_width(&self, width: usize) -> bool {
        self.inner
            .as_ref()
            .is_some_and(|number| number.value == width)
    }

    /// Counts a board, and checks it against the last size line.
    pub(super) fn count(&mut self, found: Size, place: Place) -> Result<(), ParseBoardError> {
        self.boards = self.boards.saturating_add(1);
        for number in self.outer.iter_mut().chain(&mut self.inner) {
            number.boards = number.boards.saturating_add(1);
            number.is_size &= found.width() == found.height()
                && [found.width(), found.cells() - 1, found.cells()].contains(&number.value);
        }
        if let Some(SizeLine { size, is_used, .. }) = &mut self.size {
            *is_used = true;
            let has_side = [size.width(), size.height()].contains(&found.width());
            if found.cells() != size.cells() || !has_side {
                return Err(place.error(Problem::WrongSize {
                    found,
                    expected: *size,
                }));
            }
        }
        Ok(())
    }

    /// Checks that the input may end here.
    pub(super) fn finish(&self) -> Result<(), ParseBoardError> {
        if self.boards == 0 {
            return Err(Place::START.error(Problem::NoBoard));
        }
        self.check_size_is_used()?;
        self.outer
            .iter()
            .chain(&self.inner)
            .try_for_each(|number| number.check(self.boards))
    }

    fn check_size_is_used(&self) -> Result<(), ParseBoardError> {
        match &self.size {
            Some(line) if !line.is_used => Err(line.place.error(Problem::UnusedSize(line.size))),
            _ => Ok(()),
        }
    }
}

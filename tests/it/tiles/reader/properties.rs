//! What holds for every board and every input.

use std::io::BufReader;

use fewest::tiles::{Board, Goal, Reader, Size};
use proptest::{collection::vec, prelude::*, sample::select};

use super::{items, read, utf16};

fn board(longest_side: usize) -> impl Strategy<Value = Board> {
    (2..=longest_side, 2..=longest_side).prop_flat_map(|(width, height)| {
        let size = Size::new(width, height).unwrap();
        Just(Goal::BlankFirst.board(size).tiles().to_vec())
            .prop_shuffle()
            .prop_map(move |tiles| Board::new(size, &tiles).unwrap())
    })
}

/// Noise, and text that is nearly boards.
fn input() -> impl Strategy<Value = Vec<u8>> {
    let pieces = select(
        &[
            "0",
            "1",
            "2",
            "3",
            "12",
            "x",
            ".",
            " ",
            " ",
            "\n",
            "\n",
            "\r",
            "\t",
            ",",
            ";",
            "/",
            "[",
            "]",
            ":",
            "#",
            "é",
            "Board",
            "0 1\n",
            "2 3\n",
            "413705826\n",
        ][..],
    );
    let text = vec(pieces, 0..24).prop_map(|pieces| pieces.concat());
    prop_oneof![
        1 => vec(any::<u8>(), 0..40),
        1 => text.clone().prop_map(|text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes)),
        4 => text.prop_map(String::into_bytes),
    ]
}

#[test]
fn every_named_goal_of_every_size_reads_back() {
    for (width, height) in (2..=16).flat_map(|width| (2..=16).map(move |height| (width, height))) {
        for goal in Goal::NAMED {
            let board = goal.board(Size::new(width, height).unwrap());
            for text in [format!("{board}"), format!("{board:#}")] {
                assert_eq!(text.parse().as_ref(), Ok(&board));
                assert_eq!(read(text), [board.to_string()]);
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::support::seeded(3000))]

    #[test]
    fn a_printed_board_parses_back(board in board(16)) {
        prop_assert_eq!(&format!("{board}").parse::<Board>()?, &board);
        prop_assert_eq!(&format!("{board:#}").parse::<Board>()?, &board);
        prop_assert_eq!(read(format!("{board:#}")), [board.to_string()]);
    }

    #[test]
    fn grids_of_mixed_sizes_read_back_with_blank_lines_between(boards in vec(board(5), 1..5)) {
        let grids: Vec<_> = boards.iter().map(|board| format!("{board:#}")).collect();
        let expected: Vec<_> = boards.iter().map(Board::to_string).collect();
        prop_assert_eq!(read(grids.join("\n\n")), expected);
    }

    #[test]
    fn grids_of_one_size_need_nothing_between(goal in board(5), seeds in vec(any::<u64>(), 1..5)) {
        let boards = seeds.iter().map(|&seed| Board::random(&goal, seed));
        let grids: Vec<_> = boards.clone().map(|board| format!("{board:#}")).collect();
        let expected: Vec<_> = boards.map(|board| board.to_string()).collect();
        prop_assert_eq!(read(grids.join("\n")), expected);
    }

    #[test]
    fn any_bytes_give_the_same_items_however_they_arrive(bytes in input(), chunk in 1..8_usize) {
        let whole = read(&bytes);
        prop_assert!(!whole.is_empty());
        prop_assert_eq!(items(Reader::new(BufReader::with_capacity(chunk, &bytes[..]))), whole);
    }

    #[test]
    fn one_mistyped_character_never_loses_a_board(
        board in board(4),
        form in select(&[" ", ",", "\t"][..]),
        at in any::<prop::sample::Index>(),
        typo in select(&["O", "l", "?", "z", "77"][..]),
    ) {
        let mut text = format!("{board}").replace('/', "\n").replace(' ', form);
        let digits: Vec<_> = text.match_indices(char::is_numeric).map(|(at, _)| at).collect();
        let at = *at.get(&digits);
        text.replace_range(at..=at, typo);
        let items = read(format!("{text}\n413705826"));
        // Whatever stands in place of the blank is the blank.
        let is_intact = items == [board.to_string(), "4 1 3/7 0 5/8 2 6".into()];
        prop_assert!(is_intact || items.last().unwrap().starts_with("error"), "{text:?} gave {items:?}");
    }
}

//! Turns of any layers, and the face turns that they come to.

use crate::puzzle::Turn;

/// A face's opposite stands three places on.
pub(crate) const FACES: &str = "URFDLB";

/// A face turn, a wide turn, a slice turn or a rotation.
#[derive(Clone, Copy)]
pub(crate) struct LayerTurn {
    /// Its place in [`FACES`].
    pub face: u8,
    /// Clockwise quarter turns of that face, of the slice behind it, and of the far layer.
    pub quarters: [u8; 3],
}

impl LayerTurn {
    pub(crate) fn times(self, count: u8) -> Self {
        let quarters = self.quarters.map(|quarters| quarters * count % 4);
        Self { quarters, ..self }
    }
}

/// For each face, where a clockwise rotation about U, R or F takes it.
const ROTATIONS: [[u8; 6]; 3] = [[0, 2, 4, 3, 5, 1], [5, 1, 0, 2, 4, 3], [1, 3, 2, 4, 0, 5]];

/// The face turns that mix the cube as `turns` do. They are named as the cube is held at the end, so
/// that a solution goes on from there.
pub(crate) fn face_turns(turns: &[LayerTurn]) -> Vec<Turn> {
    // For each face as the cube is held before the turns seen so far, where it is at the end.
    let mut ends_at = [0, 1, 2, 3, 4, 5];
    let mut backwards = Vec::new();
    for &LayerTurn { face, quarters } in turns.iter().rev() {
        // The slice carries the centres, so its turn is a rotation, which the faces make up for.
        let [near, slice, far] = quarters;
        for (face, quarters) in [(face, 4 + near - slice), ((face + 3) % 6, 4 + slice - far)] {
            if quarters % 4 > 0 {
                backwards.push(ends_at[usize::from(face)] + 6 * (quarters % 4 - 1));
            }
        }
        for _ in 0..if face < 3 { slice } else { 3 * slice } {
            ends_at = ROTATIONS[usize::from(face % 3)].map(|to| ends_at[usize::from(to)]);
        }
    }
    backwards.into_iter().rev().collect()
}

/// The length of `turns` in each usual metric: as written, and without rotations in slice turns and
/// face turns, where a half turn counts as one or as two.
pub(crate) fn lengths(turns: &[LayerTurn]) -> Vec<usize> {
    let is_rotation = |turn: &LayerTurn| !turn.quarters.contains(&0);
    let layers = || turns.iter().filter(|turn| !is_rotation(turn));
    let half_layers = layers().filter(|turn| turn.quarters.contains(&2));
    let faces = face_turns(turns);
    let half_faces = faces.iter().filter(|&turn| turn / 6 == 1);
    vec![
        turns.len(),
        layers().count(),
        layers().count() + half_layers.count(),
        faces.len(),
        faces.len() + half_faces.count(),
    ]
}

pub(crate) fn name(turn: Turn) -> String {
    let (quarters, face) = (usize::from(turn / 6), usize::from(turn % 6));
    FACES[face..=face].to_owned() + ["", "2", "'"][quarters]
}

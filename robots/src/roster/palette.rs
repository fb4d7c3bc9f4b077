//! This module hands out colours that can be told apart.

/// Two colours are too close if their differences in red, green and blue add up to less than this.
const MIN_DISTANCE: u32 = 48;
/// A robot takes the last spare colour, however close it is to another, once this many have been tried for it.
const MAX_SPARES: usize = 32;

/// Red, green and blue advance by these steps. They never line up, so the spare colours are spread evenly.
const CHANNEL_STEPS: [u32; 3] = [0xd1b5_4a33, 0xabc9_8389, 0x8cb9_2ba7];
// Each channel of a spare colour stays within this range, short of black and white.
const CHANNEL_LOW: u32 = 20;
const CHANNEL_SPAN: u32 = 200;

/// A palette remembers which colours are taken.
#[derive(Default)]
pub(super) struct Palette {
    taken: Vec<u32>,
    spares_tried: u32,
}

impl Palette {
    /// Takes the first of the wanted colours that is free, or else a spare one.
    pub fn pick(&mut self, wanted: Option<[u32; 2]>) -> u32 {
        let first_free = wanted.into_iter().flatten().find(|&colour| self.is_free(colour));
        let colour = first_free.unwrap_or_else(|| self.find_spare());
        self.taken.push(colour);
        colour
    }

    fn find_spare(&mut self) -> u32 {
        for _ in 0..MAX_SPARES {
            self.spares_tried += 1;
            if self.is_free(spare_colour(self.spares_tried)) {
                break;
            }
        }
        spare_colour(self.spares_tried)
    }

    fn is_free(&self, colour: u32) -> bool {
        self.taken.iter().all(|&other| distance(colour, other) >= MIN_DISTANCE)
    }
}

fn spare_colour(number: u32) -> u32 {
    let mut colour = 0;
    for step in CHANNEL_STEPS {
        let top_byte = number.wrapping_mul(step) >> 24;
        colour = colour << 8 | (CHANNEL_LOW + top_byte * CHANNEL_SPAN / 256);
    }
    colour
}

fn distance(colour: u32, other: u32) -> u32 {
    let channels = colour.to_le_bytes().into_iter().zip(other.to_le_bytes());
    channels.map(|(ours, theirs)| u32::from(ours.abs_diff(theirs))).sum()
}

//! A pool keeps the good layouts among all that a search comes across.

use std::collections::BTreeMap;

use crate::layout::Gaps;
use crate::map::Map;

/// When a pool has twice this many layouts of high quality, it keeps the better half.
const KEPT: usize = 600;

/// No layout that has been seen beats this one in both spacing and evenness.
struct FrontEntry {
    points: Vec<usize>,
    gaps: Gaps,
}

struct RankedLayout {
    points: Vec<usize>,
    quality: f64,
}

/// These are the good layouts seen so far, all for one number of players. Each has its points in rising order.
pub(crate) struct Pool<'a> {
    map: &'a Map,
    /// This is the Pareto front of spacing and evenness, widest first.
    front: Vec<FrontEntry>,
    /// These are the layouts of the highest [`Gaps::quality`], with that figure.
    best: BTreeMap<Vec<usize>, f64>,
    /// A layout must have a higher quality than this to join the best, unless it joins the front.
    quality_to_beat: f64,
}

impl<'a> Pool<'a> {
    pub fn new(map: &'a Map) -> Pool<'a> {
        Pool {
            map,
            front: Vec::new(),
            best: BTreeMap::new(),
            quality_to_beat: 0.0,
        }
    }

    /// Gives the layouts that no other beats in both spacing and evenness, widest first.
    pub fn front(&self) -> impl Iterator<Item = &[usize]> {
        self.front.iter().map(|entry| entry.points.as_slice())
    }

    /// Gives the layouts of the highest quality, in the order of their points.
    pub fn best(&self) -> impl Iterator<Item = &[usize]> {
        self.best.keys().map(Vec::as_slice)
    }

    /// Keeps a layout if it is good, and robots have room on it. Returns its gaps either way.
    pub fn offer(&mut self, points: &[usize]) -> Gaps {
        let gaps = Gaps::of(self.map, points);
        let joins_front = !self.front.iter().any(|entry| entry.gaps.is_as_good_as(gaps));
        let is_good = joins_front || gaps.quality() > self.quality_to_beat;
        if is_good && self.map.has_room_for(points) {
            let mut points = points.to_vec();
            points.sort_unstable();
            if joins_front {
                self.add_to_front(points.clone(), gaps);
            }
            self.best.insert(points, gaps.quality());
            if self.best.len() == 2 * KEPT {
                self.drop_worse_half();
            }
        }
        gaps
    }

    fn add_to_front(&mut self, points: Vec<usize>, gaps: Gaps) {
        self.front.retain(|entry| !gaps.is_as_good_as(entry.gaps));
        let index = self.front.partition_point(|entry| entry.gaps.spacing > gaps.spacing);
        self.front.insert(index, FrontEntry { points, gaps });
    }

    fn drop_worse_half(&mut self) {
        let mut ranked: Vec<RankedLayout> = std::mem::take(&mut self.best)
            .into_iter()
            .map(|(points, quality)| RankedLayout { points, quality })
            .collect();
        // Ties go by the points, so that the same half is kept however the selection works.
        ranked.select_nth_unstable_by(KEPT, |left, right| {
            let by_quality = right.quality.total_cmp(&left.quality);
            by_quality.then_with(|| left.points.cmp(&right.points))
        });
        self.quality_to_beat = ranked[KEPT].quality;
        let kept = ranked.into_iter().take(KEPT);
        self.best = kept.map(|layout| (layout.points, layout.quality)).collect();
    }
}

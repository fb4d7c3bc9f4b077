//! This module defines how a contact names the object that was touched.

use crate::math::Vec2;
use crate::message::Object;
use crate::state::State;

/// This refers to an object in the arena. It has the kind in its high bits, and the index in that kind's list in its
/// low bits, so that references sort in the order in which ties are settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ObjectRef(pub(super) u32);

impl ObjectRef {
    /// This refers to nothing. It sorts last, and its index is past the end of every list.
    pub(super) const NONE: ObjectRef = ObjectRef(u32::MAX);
    const INDEX_BITS: u32 = 29;

    #[inline(always)]
    pub fn new(kind: Object, index: usize) -> ObjectRef {
        ObjectRef((kind as u32) << ObjectRef::INDEX_BITS | (index as u32 % (1 << ObjectRef::INDEX_BITS)))
    }

    #[inline(always)]
    pub fn robot(index: usize) -> ObjectRef {
        ObjectRef::new(Object::Robot, index)
    }

    #[inline(always)]
    pub fn shot(index: usize) -> ObjectRef {
        ObjectRef::new(Object::Shot, index)
    }

    #[inline(always)]
    pub fn kind(self) -> Object {
        let number = self.0 as usize >> ObjectRef::INDEX_BITS;
        Object::ALL[number.min(Object::Mine as usize)]
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize % (1 << ObjectRef::INDEX_BITS)
    }

    /// Returns where the object is. It must not be a wall.
    #[inline(always)]
    pub fn centre(self, state: &State) -> Vec2 {
        match self.kind() {
            Object::Robot => state.robots[self.index()].centre(),
            Object::Shot => state.shots[self.index()].centre(),
            Object::Cookie => state.cookies[self.index()].centre(),
            Object::Mine => state.mines[self.index()].centre(),
            Object::Wall => unreachable!("a wall is not a disc"),
        }
    }
}

//! The arenas that were read last. Reading one can cost more than playing a chunk, and a folder's logs mostly share them.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rebattle_engine::text::TextError;
use rebattle_engine::{Rules, World};

const KEPT_WORLDS: usize = 32;

struct CachedWorld {
    arena_text: String,
    world: Arc<World>,
}

/// The newest is at the front.
static CACHE: Mutex<VecDeque<CachedWorld>> = Mutex::new(VecDeque::new());

/// Returns the world of this arena under these rules, and reads the arena only if it is not in the cache.
pub(crate) fn cached_world(rules: &Rules, arena_text: &str) -> Result<Arc<World>, TextError> {
    for cached in lock_cache().iter() {
        if cached.arena_text == arena_text && cached.world.rules() == rules {
            return Ok(cached.world.clone());
        }
    }
    // The lock is not held meanwhile, so that other threads don't wait for this.
    let world = World::new(rules.clone(), arena_text)?;

    let mut cache = lock_cache();
    cache.truncate(KEPT_WORLDS - 1);
    cache.push_front(CachedWorld {
        arena_text: arena_text.to_owned(),
        world: world.clone(),
    });
    Ok(world)
}

fn lock_cache() -> MutexGuard<'static, VecDeque<CachedWorld>> {
    CACHE.lock().unwrap_or_else(PoisonError::into_inner)
}

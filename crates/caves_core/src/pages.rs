//! New memory that is about to be filled. Linux gives a process its pages one fault at a time, and asking for them
//! all at once is quicker. Those faults are the largest part of what a game's first cave costs.

#![expect(unsafe_code, reason = "it takes a fifteenth off the first cave")]

use std::{mem::MaybeUninit, sync::Arc};

/// Makes room in `list` for just `more`, all of which will be written.
pub(crate) fn reserve<T>(list: &mut Vec<T>, more: usize) {
    if list.spare_capacity_mut().len() < more {
        list.reserve_exact(more);
        ask_for(list.spare_capacity_mut());
    }
}

/// A copy of `value`, which does not pass through the stack.
pub(crate) fn shared_copy<T: Copy>(value: &T) -> Arc<T> {
    let mut copy = Arc::new_uninit();
    let room = std::slice::from_mut(Arc::get_mut(&mut copy).expect("it is new"));
    ask_for(room);
    room.write_copy_of_slice(std::slice::from_ref(value));
    // SAFETY: the line above has written all of it.
    unsafe { copy.assume_init() }
}

#[cfg(target_os = "linux")]
fn ask_for<T>(room: &mut [MaybeUninit<T>]) {
    use std::cell::Cell;

    /// Less is not worth a call to the system.
    const FEWEST_BYTES: usize = 8 * 1024;
    thread_local! {
        /// A thread's heap grows upwards. Below this it has most likely been used, and asking would only cost time.
        static REACHED: Cell<usize> = const { Cell::new(0) };
    }
    /// The most that a heap is taken to span. An address further off is in another.
    const HEAP_BYTES: usize = 64 << 20;

    let (start, size) = (room.as_mut_ptr(), size_of_val(room));
    if size < FEWEST_BYTES || REACHED.get().wrapping_sub(start.addr() + size) < HEAP_BYTES {
        return;
    }
    REACHED.set(start.addr() + size);
    // SAFETY: each page holds part of `room`, and this advice changes no byte. Linux before 5.14 refuses it, and the
    // pages then come as they are written.
    unsafe {
        let before = start.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
        libc::madvise(start.wrapping_byte_sub(before).cast(), before + size, libc::MADV_POPULATE_WRITE);
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for<T>(_: &mut [MaybeUninit<T>]) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_shares_a_page_with_new_room_is_kept() {
        let mut list: Vec<u32> = (0..1001).collect();
        reserve(&mut list, 100_000);
        assert!(list.capacity() >= 101_001 && list.iter().copied().eq(0..1001));
        let value: [u32; 9001] = std::array::from_fn(|n| n as u32);
        assert!(*shared_copy(&value) == value);
    }
}

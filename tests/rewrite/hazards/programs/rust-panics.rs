use std::panic;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

static DROPPED: AtomicU32 = AtomicU32::new(0);

struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {
        DROPPED.fetch_add(1, SeqCst);
    }
}

#[no_mangle]
#[inline(never)]
pub fn evaluate(operation: u32, x: u32) -> u32 {
    match operation {
        0 => x + 11,
        1 => x * 13,
        2 => x ^ 0x55,
        3 => x << 3,
        4 => x / 3,
        5 => panic::panic_any(x),
        _ => x,
    }
}

#[no_mangle]
#[inline(never)]
pub fn descend(depth: u32, operation: u32) -> u32 {
    let _guard = Guard;
    if depth == 0 {
        evaluate(operation, 9)
    } else {
        descend(depth - 1, operation) + 1
    }
}

fn main() {
    panic::set_hook(Box::new(|_| {}));
    for (operation, expected) in (0..).zip([23, 120, 95, 75, 6, 9, 12]) {
        let result = panic::catch_unwind(|| descend(3, operation));
        assert_eq!(result.is_err(), operation == 5);
        assert_eq!(result.unwrap_or_else(|error| *error.downcast().unwrap()), expected);
    }
    assert!(std::thread::spawn(|| descend(1, 5)).join().is_err());
    assert_eq!(DROPPED.load(SeqCst), 30);
    println!("ok");
}

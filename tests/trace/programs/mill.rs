use std::sync::Mutex;
use std::time::Duration;

static GATE: Mutex<u32> = Mutex::new(0);

#[inline(never)]
fn wants_gate() {
    *GATE.lock().unwrap() += 1;
}

#[repr(align(256))]
struct Wide(#[allow(dead_code)] [u8; 7680]);

// Debian 12's Rust has no black_box.
#[inline(always)]
fn keep<T>(value: &T) {
    unsafe { std::arch::asm!("/* {} */", in(reg) value) }
}

#[inline(never)]
fn makes_boxes() {
    keep(&*Box::new([1u8; 1234]));
    keep(&*Box::new(Wide([2; 7680])));
}

fn main() {
    let held = GATE.lock().unwrap();
    let waiter = std::thread::spawn(wants_gate);
    std::thread::sleep(Duration::from_millis(400));
    drop(held);
    waiter.join().unwrap();
    makes_boxes();
}

mod tally {
    #[inline(never)]
    pub fn steps(mut n: usize) -> usize {
        let mut count = 0;
        while n > 1 { // LOOP
            n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 };
            count += 1;
        }
        count
    }
}

fn main() {
    println!("{}", tally::steps(std::env::args().count()));
}

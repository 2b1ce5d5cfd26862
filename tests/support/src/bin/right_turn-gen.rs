//! A grid whose sides are at most `size`.

fn main() {
    let (mut rng, size) = support::arguments();
    let [n, m] = [(); 2].map(|()| support::side(&mut rng, size, 2000));
    println!("{n} {m}");
    support::print_grid(&support::grid(&mut rng, n, m));
}

//! Works backwards: relaxes each square's distance to N until nothing changes.

use proconio::input;

fn main() {
    input! { n: usize }
    let mut to_goal = vec![n + 1; n + 1];
    to_goal[n] = 1;
    loop {
        let before = to_goal.clone();
        for square in (1..n).rev() {
            let step = format!("{square:b}").matches('1').count();
            for next in [square - step, square + step] {
                if (1..=n).contains(&next) {
                    to_goal[square] = to_goal[square].min(to_goal[next] + 1);
                }
            }
        }
        if to_goal == before {
            break;
        }
    }
    println!(
        "{}",
        if to_goal[1] <= n {
            to_goal[1] as i64
        } else {
            -1
        }
    );
}

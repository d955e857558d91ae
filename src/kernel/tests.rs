use super::*;
use crate::random::Random;
use crate::rule::Transition;

struct OneGeneration([u64; 64], bool);

impl Task for OneGeneration {
    type Output = [u64; 64];

    #[inline(always)]
    fn run<V: Lanes, L: Logic>(self, logic: &mut L) -> [u64; 64] {
        let cells = std::array::from_fn(|vector| V::load(&std::array::from_fn(|lane| self.0[8 * lane + vector])));
        let next = logic.advance(cells, 1, self.1);
        std::array::from_fn(|row| next[row % 8].words()[row / 8])
    }
}

#[test]
fn every_path_and_family_follows_the_rule_in_every_neighbourhood() {
    let mut random = Random::new(5);
    for rule in ["B3/S23", "B36/S125", "B03/S238", "B013/S23", "B3/S2-i34q", "B2/S34H", "B01/S1V"] {
        let rule: Rule = rule.parse().unwrap();
        for simd in Simd::available() {
            let mut kernel = Kernel::new(&rule, simd);
            let mut seen = [false; Transition::NEIGHBORHOODS];
            for round in 0..6 {
                let rows = [(); 64].map(|()| random.bits());
                let next = kernel.run(OneGeneration(rows, round % 2 == 1));
                let transition = rule.phases()[round % 2];
                for (x, y) in (1..63).flat_map(|x| (1..63).map(move |y| (x, y))) {
                    let cells = (0..9)
                        .fold(0, |cells, at| cells << 1 | (rows[y + at / 3 - 1] >> (x + at % 3 - 1) & 1) as usize);
                    seen[cells] = true;
                    assert_eq!(next[y] >> x & 1 == 1, transition.next(cells), "{rule}, {simd:?}, {cells:09b}");
                }
            }
            assert!(seen.iter().all(|&seen| seen));
        }
    }
}

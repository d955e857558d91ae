use super::circuit::Circuit;
use super::table::LookupTable;
use super::totalistic::Life;
use super::*;
use crate::base::random::Random;
use crate::rule::Transition;

struct OneGeneration {
    rows: [u64; 64],
    is_odd: bool,
}

impl KernelTask for OneGeneration {
    type Output = [u64; 64];

    #[inline(always)]
    fn run<V: Lanes, L: Logic>(self, logic: &mut L) -> [u64; 64] {
        let cells = std::array::from_fn(|vector| V::load(&std::array::from_fn(|lane| self.rows[8 * lane + vector])));
        let next = logic.advance(cells, 1, self.is_odd);
        std::array::from_fn(|row| next[row % 8].words()[row / 8])
    }
}

/// The nine cells around `(x, y)`, with the north-west one in the top bit.
fn neighborhood(rows: &[u64; 64], x: usize, y: usize) -> usize {
    let mut cells = 0;
    for row in &rows[y - 1..=y + 1] {
        for column in x - 1..=x + 1 {
            cells = cells << 1 | (row >> column & 1) as usize;
        }
    }
    cells
}

#[test]
fn every_path_and_family_follows_the_rule_in_every_neighbourhood() {
    let mut random = Random::new(5);
    for rule in ["B3/S23", "B36/S125", "B03/S238", "B013/S23", "B3/S2-i34q", "B2/S34H", "B01/S1V"] {
        let table = crate::testing::rule(rule).two_state().unwrap();
        for simd in Simd::available() {
            let mut kernel = Kernel::new(table, simd);
            let mut seen = [false; Transition::NEIGHBORHOODS];
            for round in 0..6 {
                let rows = [(); 64].map(|()| random.bits());
                let next = kernel.run(OneGeneration { rows, is_odd: round % 2 == 1 });
                let transition = table.phases()[round % 2];
                for (x, y) in (1..63).flat_map(|x| (1..63).map(move |y| (x, y))) {
                    let cells = neighborhood(&rows, x, y);
                    seen[cells] = true;
                    assert_eq!(next[y] >> x & 1 == 1, transition.next(cells), "{rule}, {simd:?}, {cells:09b}");
                }
            }
            assert!(seen.iter().all(|&seen| seen));
        }
    }
}

/// AVX2 has its own `shift_in`, so on a processor without AVX-512 nothing else runs the one that AVX-512 inherits.
#[test]
fn the_table_in_plain_words_agrees_with_the_circuit() {
    let rule = crate::testing::rule("B2-a3ikn/S12e4-cz").two_state().unwrap();
    let mut random = Random::new(6);
    let rows = [(); 64].map(|()| random.bits());
    let by_table = portable::run(OneGeneration { rows, is_odd: false }, &mut LookupTable::new(rule.phases()));
    let by_circuit = portable::run(OneGeneration { rows, is_odd: false }, &mut Circuit::new(rule.phases()));
    let inner_columns = u64::MAX >> 2 << 1;
    for y in 1..63 {
        assert_eq!(by_table[y] & inner_columns, by_circuit[y] & inner_columns, "row {y}");
    }
}

/// Without AVX-512, nothing else runs the circuit of three-input gates.
#[test]
fn both_circuits_for_life_agree_on_every_four_rows_of_three_cells() {
    for cells in 0..1 << 12 {
        let rows = [0, 3, 6, 9].map(|at| window::digest::<_, Life>(portable::Portable::splat(cells >> at & 7)));
        let three = Life::in_three_input_gates(rows);
        let two = Life::in_two_input_gates(rows);
        assert_eq!(three.map(Lanes::words), two.map(Lanes::words), "{cells:012b}");
    }
}

struct WideLookups {
    table: LookupTable,
    rows: [Block; 4],
}

impl VectorTask for WideLookups {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let rows = self.rows.map(|row| window::digest::<_, LookupTable>(V::load(&row.0)));
        let wide = self.table.look_up_pair::<V, true>(rows, false);
        let narrow = self.table.look_up_pair::<V, false>(rows, false);
        assert_eq!(wide.map(Lanes::words), narrow.map(Lanes::words));
    }
}

/// Without VBMI, nothing else runs the passes that are written for lookups of 64 entries.
#[test]
fn the_table_gives_the_same_cells_by_wide_lookups() {
    let rule = crate::testing::rule("B2-a3ikn/S12e4-cz").two_state().unwrap();
    let mut random = Random::new(7);
    for simd in Simd::available() {
        for _ in 0..8 {
            let rows = [(); 4].map(|()| Block([(); 8].map(|()| random.bits())));
            simd.run_vectors(WideLookups { table: LookupTable::new(rule.phases()), rows });
        }
    }
}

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

/// The result of each operation on three vectors, with its name.
struct EveryOperation([[u64; 8]; 3]);

impl VectorTask for EveryOperation {
    type Output = Vec<(&'static str, [u64; 8])>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Self::Output {
        let [a, b, c] = self.0.each_ref().map(V::load);
        let table = bytemuck::cast([self.0[2][0], self.0[2][1]]);
        let quarters: [[u32; 4]; 4] = bytemuck::cast(self.0[0]);
        let window = [a, b, c, a.xor(b), a.xor(c), b.xor(c), a.add(b), b.add(c)];
        let mut vectors = vec![
            ("and", a.and(b)),
            ("or", a.or(b)),
            ("xor", a.xor(b)),
            ("without", a.without(b)),
            ("add", a.add(b)),
            ("look_up", a.look_up(&table)),
            ("shift_in", a.and(V::splat_byte(0xfe)).shift_in(b, V::splat(0x8040_2010_0804_0201))),
            ("shift_in_equal", b.and(V::splat_byte(0xfe)).shift_in_equal(c.xor(a), c)),
            ("look_up_wide", a.look_up_wide(&bytemuck::cast(self.0[2]))),
            ("select", a.select(b, c)),
            ("parity", a.parity(b, c)),
            ("majority", a.majority(b, c)),
            ("differs_or_both", a.differs_or_both(b, c)),
            ("from_quarters", V::from_quarters(quarters.each_ref())),
            ("is_zero", V::splat(a.is_zero().into())),
            ("nonzero_bytes", V::splat(a.nonzero_bytes())),
            ("middle", V::from_quarters([&a.middle(); 4])),
        ];
        for bits in 0..=64 {
            vectors.push(("shift_left", a.shift_left(bits)));
            vectors.push(("shift_right", a.shift_right(bits)));
            vectors.push(("rotate_left", a.rotate_left(bits)));
        }
        let bands = window_to_bands(window);
        vectors.extend(V::from_blocks(&bands).map(|vector| ("window_to_bands", vector)));
        vectors.extend(bands_to_window(&V::to_blocks(window)).map(|vector| ("bands_to_window", vector)));
        vectors.extend(V::from_column(V::to_column(window)).map(|vector| ("columns", vector)));
        vectors.into_iter().map(|(name, vector)| (name, vector.words())).collect()
    }
}

#[test]
fn every_path_does_each_operation_as_plain_words_do() {
    let mut random = Random::new(7);
    for round in 0..80 {
        let mut inputs = [(); 3].map(|()| [(); 8].map(|()| random.bits()));
        // The first vector has each one byte alone, then none, and then all.
        if round <= 64 {
            let bytes: &mut [u8; 64] = bytemuck::cast_mut(&mut inputs[0]);
            *bytes = std::array::from_fn(|at| if at == round { 1 << (at % 7) } else { 0 });
        }
        let expected = Simd::Portable.run_vectors(EveryOperation(inputs));
        for simd in Simd::available() {
            for (actual, expected) in simd.run_vectors(EveryOperation(inputs)).iter().zip(&expected) {
                assert_eq!(actual, expected, "{simd:?} on {inputs:x?}");
            }
        }
    }
}

#[test]
fn neon_is_the_default_on_arm_and_refused_elsewhere() {
    let neon = "neon".parse::<Simd>();
    if cfg!(target_arch = "aarch64") {
        assert_eq!(neon, Ok(Simd::best()));
    } else {
        assert!(neon.unwrap_err().to_string().starts_with("this processor does not have neon; it has scalar"));
    }
}

// A B/S rule, 32 cells to a word. BIRTH and SURVIVAL are constants with bit n set for n neighbours, so the driver folds
// away whatever the rule does not need. Each expression of three words is one instruction on most hardware.

// The live cells among each cell and the two beside it, 0 to 3.
struct RowSum {
    ones: Rows,
    twos: Rows,
}

// The sum of two rows, 0 to 6.
struct PairSum {
    ones: Rows,
    twos: Rows,
    fours: Rows,
}

fn next_strip(around: Surroundings) -> Strip {
    let above = row_sum(around.above);
    let even = row_sum(around.even);
    let odd = row_sum(around.odd);
    let below = row_sum(around.below);
    let above_even = RowSum(moved_down(first_row(above.ones), odd.ones), moved_down(first_row(above.twos), odd.twos));
    let below_odd = RowSum(moved_up(even.ones, first_row(below.ones)), moved_up(even.twos, first_row(below.twos)));
    let pair = pair_sum(even, odd);
    return Strip(next_cells(around.even.middle, pair, above_even), next_cells(around.odd.middle, pair, below_odd));
}

fn majority(a: Rows, b: Rows, c: Rows) -> Rows {
    return (a & b) | (c & (a | b));
}

fn row_sum(row: Triple) -> RowSum {
    return RowSum(row.left ^ row.middle ^ row.right, majority(row.left, row.middle, row.right));
}

fn pair_sum(a: RowSum, b: RowSum) -> PairSum {
    let carry = a.ones & b.ones;
    return PairSum(a.ones ^ b.ones, a.twos ^ b.twos ^ carry, majority(a.twos, b.twos, carry));
}

// The next state of `cells`, one of the two rows in `pair`. `third` is the row on its other side.
fn next_cells(cells: Rows, pair: PairSum, third: RowSum) -> Rows {
    if BIRTH == 8u && SURVIVAL == 12u {
        return life(cells, pair, third);
    }
    return any_rule(cells, pair, third);
}

// Four gates. With two for the row's sum and half of the four for the pair's, Life takes eight a word. The network
// came from a SAT search, and relies on a live cell being counted in its own pair.
fn life(cells: Rows, pair: PairSum, third: RowSum) -> Rows {
    let twos = (pair.twos ^ third.twos) | (pair.twos & pair.fours);
    let ones = (pair.ones ^ third.ones) | (pair.ones & cells);
    let dies = (twos ^ ones) | (twos & pair.fours);
    return ~dies & (cells | twos);
}

fn any_rule(cells: Rows, pair: PairSum, third: RowSum) -> Rows {
    let ones = pair.ones ^ third.ones;
    let carry = pair.ones & third.ones;
    let twos = pair.twos ^ third.twos ^ carry;
    let second_carry = majority(pair.twos, third.twos, carry);
    let fours = pair.fours ^ second_carry;
    let eights = pair.fours & second_carry;

    let under_four = choose(twos, outcomes(2u, ones, cells), outcomes(0u, ones, cells));
    let from_four = choose(twos, outcomes(6u, ones, cells), outcomes(4u, ones, cells));
    return choose(eights, outcomes(8u, ones, cells), choose(fours, from_four, under_four));
}

// The next state where the nine cells total `even`, or one more where `ones` is set.
fn outcomes(even: u32, ones: Rows, cells: Rows) -> Rows {
    return choose(ones, outcome(even + 1u, cells), outcome(even, cells));
}

fn outcome(total: u32, cells: Rows) -> Rows {
    let survives = 0u - (((SURVIVAL << 1u) >> total) & 1u);
    let is_born = 0u - ((BIRTH >> total) & 1u);
    return choose(cells, Rows(survives), Rows(is_born));
}

// The rule, 32 cells to a word. BIRTH and SURVIVAL are constants with bit n set for n neighbours, so the driver folds
// away whatever the rule does not need. Each expression of three words is one instruction on most hardware.

// The live cells among each cell and the two beside it, 0 to 3.
struct RowSum {
    ones: vec4u,
    twos: vec4u,
}

// The sum of two rows, 0 to 6.
struct PairSum {
    ones: vec4u,
    twos: vec4u,
    fours: vec4u,
}

fn majority(a: vec4u, b: vec4u, c: vec4u) -> vec4u {
    return (a & b) | (c & (a | b));
}

fn row_sum(west: vec4u, middle: vec4u, east: vec4u) -> RowSum {
    let left = (middle << vec4(1u)) | (west >> vec4(31u));
    let right = (middle >> vec4(1u)) | (east << vec4(31u));
    return RowSum(left ^ middle ^ right, majority(left, middle, right));
}

fn pair_sum(a: RowSum, b: RowSum) -> PairSum {
    let carry = a.ones & b.ones;
    return PairSum(a.ones ^ b.ones, a.twos ^ b.twos ^ carry, majority(a.twos, b.twos, carry));
}

// The next state of `cells`, one of the two rows in `pair`. `third` is the row on its other side.
fn next_cells(cells: vec4u, pair: PairSum, third: RowSum) -> vec4u {
    if BIRTH == 8u && SURVIVAL == 12u {
        return life(cells, pair, third);
    }
    return any_rule(cells, pair, third);
}

// Four gates. With two for the row's sum and half of the four for the pair's, Life takes eight a word. The network
// came from a SAT search, and relies on a live cell being counted in its own pair.
fn life(cells: vec4u, pair: PairSum, third: RowSum) -> vec4u {
    let twos = (pair.twos ^ third.twos) | (pair.twos & pair.fours);
    let ones = (pair.ones ^ third.ones) | (pair.ones & cells);
    let dies = (twos ^ ones) | (twos & pair.fours);
    return ~dies & (cells | twos);
}

fn any_rule(cells: vec4u, pair: PairSum, third: RowSum) -> vec4u {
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
fn outcomes(even: u32, ones: vec4u, cells: vec4u) -> vec4u {
    return choose(ones, outcome(even + 1u, cells), outcome(even, cells));
}

fn outcome(total: u32, cells: vec4u) -> vec4u {
    let survives = 0u - (((SURVIVAL << 1u) >> total) & 1u);
    let is_born = 0u - ((BIRTH >> total) & 1u);
    return choose(cells, vec4(survives), vec4(is_born));
}

fn choose(condition: vec4u, if_set: vec4u, if_clear: vec4u) -> vec4u {
    return (condition & if_set) | (~condition & if_clear);
}

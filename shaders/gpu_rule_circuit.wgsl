// Any rule at all, 32 cells to a word. The host supplies `circuit`: the rule's decision diagram, with one `choose` for
// each of its nodes.

fn next_strip(around: Surroundings) -> Strip {
    let even = around.even;
    let odd = around.odd;
    let above_even = Triple(
        moved_down(first_row(around.above.left), odd.left),
        moved_down(first_row(around.above.middle), odd.middle),
        moved_down(first_row(around.above.right), odd.right),
    );
    let below_odd = Triple(
        moved_up(even.left, first_row(around.below.left)),
        moved_up(even.middle, first_row(around.below.middle)),
        moved_up(even.right, first_row(around.below.right)),
    );
    return Strip(circuit(above_even, even, odd), circuit(even, odd, below_odd));
}

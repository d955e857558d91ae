// As gpu_rows_8.wgsl, for strips of two rows.

alias Rows = u32;
const STRIP_ROWS = 2u;
const EVEN_ROWS = 0i;

fn first_row(rows: Rows) -> u32 { return rows; }
fn last_row(rows: Rows) -> u32 { return rows; }
fn union_of(rows: Rows) -> u32 { return rows; }
fn moved_down(first: u32, rows: Rows) -> Rows { return first; }
fn moved_up(rows: Rows, last: u32) -> Rows { return last; }

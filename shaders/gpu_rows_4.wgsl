// As gpu_rows_8.wgsl, for strips of four rows.

alias Rows = vec2u;
const STRIP_ROWS = 4u;
const EVEN_ROWS = vec2(0, 2);

fn first_row(rows: Rows) -> u32 { return rows.x; }
fn last_row(rows: Rows) -> u32 { return rows.y; }
fn union_of(rows: Rows) -> u32 { return rows.x | rows.y; }
fn moved_down(first: u32, rows: Rows) -> Rows { return Rows(first, rows.x); }
fn moved_up(rows: Rows, last: u32) -> Rows { return Rows(rows.y, last); }

// Strips of eight rows. `Rows` is a strip's even rows or its odd ones, from the top.

alias Rows = vec4u;
const STRIP_ROWS = 8u;
const EVEN_ROWS = vec4(0, 2, 4, 6);

fn first_row(rows: Rows) -> u32 { return rows.x; }
fn last_row(rows: Rows) -> u32 { return rows.w; }
fn union_of(rows: Rows) -> u32 { return rows.x | rows.y | rows.z | rows.w; }
fn moved_down(first: u32, rows: Rows) -> Rows { return Rows(first, rows.xyz); }
fn moved_up(rows: Rows, last: u32) -> Rows { return Rows(rows.yzw, last); }

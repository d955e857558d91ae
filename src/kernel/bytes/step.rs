//! Running a program over blocks and squares, a few vectors at a time so that they share the cost of reading it.

use bytemuck::cast;

use super::program::{ByteProgram, IndexTerm, TermValue, WideStage};
use super::vector::{ByteTask, ByteVector, VECTOR_CELLS};
use crate::rule::Diagram;

/// 8x8 cells, in rows from the top.
pub(crate) type ByteRows = [[u8; 8]; 8];

pub(super) struct BlockStep<'a> {
    pub program: &'a ByteProgram,
    pub source: &'a [u8],
    pub source_stride: usize,
    pub target: &'a mut [u8],
    pub target_stride: usize,
    pub width: usize,
    pub height: usize,
}

impl ByteTask for BlockStep<'_> {
    #[inline(always)]
    fn run<V: ByteVector>(mut self) {
        let mut top = 0;
        while top + 2 <= self.height {
            self.step_rows::<V, 2>(top);
            top += 2;
        }
        if top < self.height {
            self.step_rows::<V, 1>(top);
        }
    }
}

impl BlockStep<'_> {
    #[inline(always)]
    fn step_rows<V: ByteVector, const N: usize>(&mut self, top: usize) {
        let stride = self.source_stride;
        for column in 0..self.width / VECTOR_CELLS {
            let left = column * VECTOR_CELLS;
            let wanted = WantedCells { row_length: VECTOR_CELLS, width: VECTOR_CELLS, height: N };
            let batch = CellBatch { source: &self.source[top * stride + left..], stride, spacing: stride, wanted };
            let next = batch.step::<V, N>(self.program);
            for v in 0..N {
                let start = (top + v) * self.target_stride + left;
                self.target[start..start + VECTOR_CELLS].copy_from_slice(&next[v].bytes());
            }
        }
    }
}

pub(super) struct SquareStep<'a> {
    pub program: &'a ByteProgram,
    pub quadrants: [&'a ByteRows; 4],
    pub generations: u32,
    pub result: &'a mut ByteRows,
}

/// 16x16 cells, four rows to a vector, and room for the loads that run past them.
#[repr(align(64))]
struct SquareBuffer([[u8; VECTOR_CELLS]; 5]);

impl ByteTask for SquareStep<'_> {
    /// Each generation is two cells narrower than the last, and is stored from the top left corner.
    #[inline(always)]
    fn run<V: ByteVector>(self) {
        let mut rows = [[[0; 8]; 2]; 20];
        let [nw, ne, sw, se] = self.quadrants;
        for y in 0..8 {
            rows[y] = [nw[y], ne[y]];
            rows[y + 8] = [sw[y], se[y]];
        }
        let mut square = SquareBuffer(cast(rows));
        if self.generations < 4 {
            let unused_margin = 4 - self.generations as usize;
            square.0.as_flattened_mut().copy_within(unused_margin * 17.., 0);
        }
        if self.generations >= 4 {
            square.shrink::<V, 4>(self.program, 14);
        }
        if self.generations >= 3 {
            square.shrink::<V, 3>(self.program, 12);
        }
        if self.generations >= 2 {
            square.shrink::<V, 3>(self.program, 10);
        }
        square.shrink::<V, 2>(self.program, 8);
        let rows: [[[u8; 8]; 2]; 20] = cast(square.0);
        for y in 0..8 {
            self.result[y] = rows[y][0];
        }
    }
}

impl SquareBuffer {
    /// Steps a square with a border into one of `side` cells, which takes `N` vectors.
    #[inline(always)]
    fn shrink<V: ByteVector, const N: usize>(&mut self, program: &ByteProgram, side: usize) {
        let wanted = WantedCells { row_length: 16, width: side, height: side };
        let batch = CellBatch { source: self.0.as_flattened(), stride: 16, spacing: VECTOR_CELLS, wanted };
        let next = batch.step::<V, N>(program);
        for v in 0..N {
            self.0[v] = next[v].bytes();
        }
    }
}

/// The cells of a few vectors, with their neighbours.
#[derive(Clone, Copy)]
struct CellBatch<'a> {
    /// Starts with the north-west neighbour of the first cell.
    source: &'a [u8],
    /// From a cell to the one below it.
    stride: usize,
    /// From a vector to the next.
    spacing: usize,
    wanted: WantedCells,
}

/// The rectangle of a batch whose results are used. Work that goes cell by cell passes over the rest.
#[derive(Clone, Copy)]
struct WantedCells {
    row_length: usize,
    width: usize,
    height: usize,
}

impl CellBatch<'_> {
    /// The next states. Cells that are not wanted get some state of the rule.
    #[inline(always)]
    fn step<V: ByteVector, const N: usize>(self, program: &ByteProgram) -> [V; N] {
        let (narrow, wide) = match program {
            ByteProgram::Stages { narrow, wide } => (narrow, wide),
            ByteProgram::Walk(diagram) => return load_all(&self.walk(diagram)),
        };
        let mut nodes = load_all(&[[0; VECTOR_CELLS]; N]);
        for stage in narrow {
            nodes = V::look_up(self.add_terms(nodes, &stage.terms), &stage.table);
        }
        if wide.is_empty() { nodes } else { self.run_wide(nodes, wide) }
    }

    #[inline(always)]
    fn add_terms<V: ByteVector, const N: usize>(self, mut sums: [V; N], terms: &[IndexTerm]) -> [V; N] {
        for term in terms {
            let mut values = sums;
            for v in 0..N {
                values[v] = V::load(self.neighbors(term.column, term.row, v));
            }
            match &term.value {
                TermValue::StateTimes(weight) => {
                    for v in 0..N {
                        sums[v] = sums[v].add(values[v].scale(*weight));
                    }
                }
                TermValue::ByState(table) => {
                    values = V::look_up(values, table);
                    for v in 0..N {
                        sums[v] = sums[v].add(values[v]);
                    }
                }
            }
        }
        sums
    }

    /// The loops over indices are plain enough for the compiler to turn into vector instructions.
    #[inline(always)]
    fn run_wide<V: ByteVector, const N: usize>(self, narrow_nodes: [V; N], stages: &[WideStage]) -> [V; N] {
        let zeros: [V; N] = load_all(&[[0; VECTOR_CELLS]; N]);
        let mut indices = [[0u16; VECTOR_CELLS]; N];
        add_weighted(&mut indices, narrow_nodes, 1);
        let mut states = [[0; VECTOR_CELLS]; N];
        for (position, stage) in stages.iter().enumerate() {
            for index in indices.as_flattened_mut() {
                *index = index.wrapping_mul(stage.node_weight);
            }
            for digit in &stage.digits {
                add_weighted(&mut indices, self.add_terms(zeros, &digit.terms), digit.weight);
            }
            let is_last = position + 1 == stages.len();
            let (indices, states) = (indices.as_flattened_mut(), states.as_flattened_mut());
            for y in 0..self.wanted.height {
                let row = y * self.wanted.row_length;
                if is_last {
                    for at in row..row + self.wanted.width {
                        states[at] = stage.table[usize::from(indices[at])] as u8;
                    }
                } else {
                    for at in row..row + self.wanted.width {
                        indices[at] = stage.table[usize::from(indices[at])];
                    }
                }
            }
        }
        load_all(&states)
    }

    /// A level at a time, so that the cells' cache misses overlap.
    #[inline(never)]
    fn walk<const N: usize>(self, diagram: &Diagram) -> [[u8; VECTOR_CELLS]; N] {
        let mut nodes = [[0; VECTOR_CELLS]; N];
        for (index, level) in diagram.levels().iter().enumerate() {
            for v in 0..N {
                for (node, &state) in nodes[v].iter_mut().zip(self.neighbors(level.input % 3, level.input / 3, v)) {
                    *node = diagram.follow(index, *node, state);
                }
            }
        }
        nodes.map(|vector| vector.map(|state| state as u8))
    }

    /// One cell of the neighbourhood, for each cell of vector `v`.
    #[inline(always)]
    fn neighbors(&self, column: usize, row: usize, v: usize) -> &[u8; VECTOR_CELLS] {
        let start = row * self.stride + column + v * self.spacing;
        self.source[start..].first_chunk().expect("the source has a border")
    }
}

#[inline(always)]
fn load_all<V: ByteVector, const N: usize>(bytes: &[[u8; VECTOR_CELLS]; N]) -> [V; N] {
    let mut vectors = [V::load(&bytes[0]); N];
    for v in 1..N {
        vectors[v] = V::load(&bytes[v]);
    }
    vectors
}

#[inline(always)]
fn add_weighted<V: ByteVector, const N: usize>(indices: &mut [[u16; VECTOR_CELLS]; N], digits: [V; N], weight: u16) {
    for v in 0..N {
        let bytes = digits[v].bytes();
        for at in 0..VECTOR_CELLS {
            indices[v][at] = indices[v][at].wrapping_add(u16::from(bytes[at]).wrapping_mul(weight));
        }
    }
}

use std::sync::Arc;

use super::plan::LookupMethod;
use super::program::ByteProgram;
use super::{ByteKernel, BytePath, ByteRows};
use crate::base::random::Random;
use crate::kernel::Simd;
use crate::rule::{Diagram, DiagramLevel};
use crate::testing::rule;

const MOORE: &[usize] = &[4, 0, 1, 2, 3, 5, 6, 7, 8];
const VON_NEUMANN: &[usize] = &[1, 3, 5, 7, 4];

/// Each level has at most `width` nodes, and tells at most `classes` sets of states apart.
fn random_diagram(random: &mut Random, states: u16, inputs: &[usize], classes: u64, width: u64) -> Arc<Diagram> {
    let mut levels = Vec::new();
    let mut nodes = 1;
    for (index, &input) in inputs.iter().enumerate() {
        let class_of: Vec<u64> = (0..u64::from(states)).map(|state| (state + index as u64) % classes).collect();
        let is_last = index + 1 == inputs.len();
        let next_nodes = if is_last { states.into() } else { width.min(nodes * classes) };
        // The first edges reach every node.
        let target = |edge| if edge < next_nodes && !is_last { edge } else { random.below(next_nodes) };
        let targets: Vec<u64> = (0..nodes * classes).map(target).collect();
        let edges =
            targets.chunks(classes as usize).flat_map(|node| class_of.iter().map(|&class| node[class as usize]));
        levels.push(DiagramLevel { input, edges: edges.map(|edge| edge as u32).collect() });
        nodes = next_nodes;
    }
    Arc::new(Diagram::reduced(states, levels))
}

fn diagrams() -> Vec<Arc<Diagram>> {
    let mut random = Random::new(1);
    let mut diagrams = Vec::new();
    for (states, inputs, classes, width) in [
        (2, MOORE, 2, 5),
        (2, &[3, 4, 5][..], 2, 4),
        (3, MOORE, 1, 1),
        (4, MOORE, 4, 3),
        (5, MOORE, 5, 24),
        (7, MOORE, 3, 70),
        (9, VON_NEUMANN, 9, 200),
        (10, MOORE, 10, 900),
        (16, &[1, 3, 5, 7][..], 16, 4096),
        (17, VON_NEUMANN, 4, 60),
        (29, VON_NEUMANN, 6, 20),
        (64, VON_NEUMANN, 64, 1500),
        (129, MOORE, 2, 8),
        (200, VON_NEUMANN, 40, 6),
        (256, &[4][..], 256, 1),
        (256, &[4, 0][..], 256, 256),
        (256, MOORE, 3, 5),
        (256, VON_NEUMANN, 256, 300),
    ] {
        diagrams.push(random_diagram(&mut random, states, inputs, classes, width));
    }
    for text in ["345/2/4", "12/34/256", "LifeHistory", "LifeSuper", "B2/S34HInvestigator"] {
        diagrams.push(rule(text).family().diagram().unwrap());
    }
    diagrams
}

/// Every path of this processor, and the portable one with the stages that other processors would choose.
fn kernels(diagram: &Arc<Diagram>) -> Vec<ByteKernel> {
    let mut kernels: Vec<_> = Simd::available().map(|simd| ByteKernel::new(diagram.clone(), simd)).collect();
    // A processor with byte permutes never picks this path by itself.
    #[cfg(target_arch = "x86_64")]
    if let Simd::Avx512(proof) = Simd::best() {
        let program = ByteProgram::new(diagram.clone(), LookupMethod::WideShuffles).into();
        kernels.push(ByteKernel { path: BytePath::Avx512(proof), program });
    }
    for method in [LookupMethod::Shuffles, LookupMethod::Permutes, LookupMethod::RegisterTables] {
        kernels
            .push(ByteKernel { path: BytePath::Portable, program: ByteProgram::new(diagram.clone(), method).into() });
    }
    kernels
}

fn random_cells(random: &mut Random, diagram: &Diagram, count: usize) -> Vec<u8> {
    (0..count).map(|_| random.below(diagram.states().into()) as u8).collect()
}

/// The next generation of a rectangle with a border, in rows with no gaps.
fn expected(diagram: &Diagram, source: &[u8], stride: usize, width: usize, height: usize) -> Vec<u8> {
    let square = |x: usize, y: usize| std::array::from_fn(|at| source[(y + at / 3) * stride + x + at % 3]);
    (0..width * height).map(|at| diagram.next(&square(at % width, at / width))).collect()
}

#[test]
fn blocks_and_squares_follow_the_diagram_on_every_path() {
    let mut random = Random::new(2);
    for (number, diagram) in diagrams().iter().enumerate() {
        for (path, kernel) in kernels(diagram).iter().enumerate() {
            let context = format!("diagram {number}, kernel {path}");
            for (width, height) in [(64, 1), (128, 23), (64, 0)] {
                check_block(kernel, diagram, width, height, &mut random, &context);
            }
            for generations in 1..=4 {
                check_square(kernel, diagram, generations, &mut random, &context);
            }
        }
    }
}

fn check_block(
    kernel: &ByteKernel,
    diagram: &Diagram,
    width: usize,
    height: usize,
    random: &mut Random,
    context: &str,
) {
    const GAP: [u8; 3] = [77; 3];
    let stride = width + 7;
    let source = random_cells(random, diagram, (height + 1) * stride + width + 2);
    let mut target = vec![GAP[0]; height * (width + GAP.len())];
    kernel.step_block(&source, stride, &mut target, width + GAP.len(), width, height);
    let rows = expected(diagram, &source, stride, width, height);
    assert!(target == rows.chunks(width).flat_map(|row| [row, &GAP].concat()).collect::<Vec<_>>(), "{context}");
}

fn check_square(kernel: &ByteKernel, diagram: &Diagram, generations: usize, random: &mut Random, context: &str) {
    let rows_at = |cells: &[u8], side: usize, left: usize, top: usize| -> ByteRows {
        std::array::from_fn(|y| std::array::from_fn(|x| cells[(top + y) * side + left + x]))
    };
    let mut cells = random_cells(random, diagram, 256);
    let quadrants = [(0, 0), (8, 0), (0, 8), (8, 8)].map(|(left, top)| rows_at(&cells, 16, left, top));
    let mut result = ByteRows::default();
    kernel.step_square(quadrants.each_ref(), generations as u32, &mut result);

    let mut side = 16;
    for _ in 0..generations {
        cells = expected(diagram, &cells, side, side - 2, side - 2);
        side -= 2;
    }
    assert_eq!(result, rows_at(&cells, side, 4 - generations, 4 - generations), "{context}, {generations} generations");
}

#[test]
fn the_test_diagrams_need_every_kind_of_program() {
    let mut kinds = std::collections::BTreeSet::new();
    for diagram in diagrams() {
        kinds.insert(match ByteProgram::new(diagram, LookupMethod::Shuffles) {
            ByteProgram::Walk(_) => "a walk",
            ByteProgram::Stages { wide, .. } if wide.is_empty() => "narrow stages",
            ByteProgram::Stages { wide, .. } if wide.len() > 1 => "several wide stages",
            ByteProgram::Stages { narrow, .. } if narrow.is_empty() => "a wide stage",
            ByteProgram::Stages { .. } => "both",
        });
    }
    assert_eq!(kinds.len(), 5, "{kinds:?}");
}

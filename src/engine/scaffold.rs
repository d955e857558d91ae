//! A slow stand-in for the engines that are not written yet.

use super::*;
use rustc_hash::FxHashSet;

struct Scaffold(Tree, Rule, bool);

pub(super) fn build(setup: Setup<'_>) -> Result<Box<dyn Engine>> {
    Ok(Box::new(Scaffold(setup.tree.clone(), setup.rule.clone(), setup.is_odd)))
}

impl Engine for Scaffold {
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress {
        let around = |(x, y): (i64, i64)| (0..9).map(move |index| (x + index % 3 - 1, y + index / 3 - 1));
        let resolve = |(x, y)| self.1.grid().map_or(Some((x, y)), |grid| grid.resolve(x, y));
        for done in 1..=saturating_u64(generations) {
            let live: FxHashSet<_> = self.0.cells().unwrap().collect();
            let transition = self.1.phases()[usize::from(self.2)];
            let alive = |cell| resolve(cell).is_some_and(|cell| live.contains(&cell));
            let near: FxHashSet<_> = live.iter().flat_map(|&cell| around(cell)).filter_map(resolve).collect();
            self.0 = near
                .into_iter()
                .filter(|&c| transition.next(around(c).fold(0, |n, c| n << 1 | usize::from(alive(c)))))
                .collect();
            self.2 = !self.2;
            if control.should_stop() {
                return Progress::done(done);
            }
        }
        Progress::done(generations.clone())
    }
    fn snapshot(&mut self) -> Result<Tree> {
        Ok(self.0.clone())
    }
    fn population(&mut self) -> Result<BigUint> {
        Ok(self.0.population())
    }
    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.0.bounds())
    }
    fn paint(&mut self, canvas: &mut Canvas) -> Result<()> {
        canvas.add_tree(&&self.0);
        Ok(())
    }
    fn stats(&self) -> Stats {
        Stats::default()
    }
}

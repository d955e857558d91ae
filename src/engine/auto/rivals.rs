//! Whose turn it is for a trial. In a *round*, each of the leader's rivals has one.

use super::candidates::Candidates;
use super::lineup::EngineLineup;
use super::schedule::TrialSchedule;
use crate::engine::interface::Setup;
use crate::engine::kind::EngineKind;

pub(super) struct RivalQueue {
    pub candidates: Candidates,
    /// The rivals that are still to be tried in this round, the next one last.
    pub untried: Vec<&'static EngineKind>,
    /// Those that suited the cells at the last trial.
    specialists: Vec<&'static EngineKind>,
    has_tried_devices: bool,
}

impl RivalQueue {
    pub(super) fn new(candidates: Candidates) -> Self {
        Self { candidates, untried: Vec::new(), specialists: Vec::new(), has_tried_devices: false }
    }

    /// The rival whose turn it is, in this round or a new one. It stays in `untried`.
    pub(super) fn next_challenger(
        &mut self,
        lineup: &EngineLineup,
        schedule: &mut TrialSchedule,
    ) -> Option<&'static EngineKind> {
        self.untried.retain(|&kind| kind != lineup.leader.kind);
        if self.untried.is_empty() {
            self.untried = self.new_round(lineup, schedule);
        }
        if !self.has_tried_devices {
            // Loading a pattern that is large enough for a device is slow, so they do not wait for the next round.
            let devices = self.devices(lineup, schedule);
            self.has_tried_devices = !devices.is_empty();
            self.untried.retain(|kind| !devices.contains(kind));
            self.untried.extend(devices);
        }
        schedule.set_rivals_waiting(self.untried.len() > 1);
        self.untried.last().copied()
    }

    /// Looks at the leader's cells. A specialist that they have come to suit is returned, and goes before the other rivals.
    pub(super) fn put_new_specialist_first(
        &mut self,
        leader: &EngineKind,
        cells: Setup<'_>,
        schedule: &mut TrialSchedule,
    ) -> Option<&'static EngineKind> {
        let suited = self.candidates.specialists_for(cells);
        let new = suited.iter().copied().find(|kind| !self.specialists.contains(kind) && *kind != leader);
        self.specialists = suited;
        self.untried.push(new?);
        schedule.set_rivals_waiting(true);
        new
    }

    /// The engines for a round, the first one last. The longest trial ends the round, so it goes to one with a cache.
    fn new_round(&self, lineup: &EngineLineup, schedule: &TrialSchedule) -> Vec<&'static EngineKind> {
        let mut kinds = [self.candidates.on_cpu(), &self.specialists, &self.devices(lineup, schedule)].concat();
        kinds.retain(|&kind| kind != lineup.leader.kind);
        kinds.sort_by_key(|kind| kind.capabilities.has_cache);
        kinds.reverse();
        kinds
    }

    /// A graphics device is considered only once the run has gone on for a while, and only if the leader's memory tells
    /// the pattern's size, which a cache would hide.
    fn devices(&self, lineup: &EngineLineup, schedule: &TrialSchedule) -> Vec<&'static EngineKind> {
        let leader = &lineup.leader;
        if !schedule.is_long_run() || leader.has_cache() || leader.kind.needs_device() {
            return Vec::new();
        }
        self.candidates.worth_a_device(leader.memory(), &lineup.options)
    }
}

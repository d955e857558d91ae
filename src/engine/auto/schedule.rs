//! When to try another engine, for how long, and when it has won.
//!
//! Trials are paid for with time: they earn a share of all that the leader runs, and wait until they can afford to go
//! on. In a *round*, each of the leader's rivals has one trial. The share falls with each round.

use std::time::Duration;

/// A challenger must be this many times as fast, so that two close engines do not take turns.
const MARGIN: f64 = 1.5;
/// The margin over a long jump in a multi-state rule, unless the leader's speed is steady. The challenger is timed only
/// at the jump's start, before the pattern has grown and the cache has filled, and a cache of byte cells that has lost
/// the lead seldom wins it back.
const LONG_JUMP_MARGIN: f64 = 4.0;
/// The time that trials earn for each second of the leader's, at first and at the least.
const FIRST_SHARE: f64 = 0.3;
const LEAST_SHARE: f64 = 0.04;
/// Each round multiplies the share by this.
const SHARE_DECAY: f64 = 0.7;
/// So does a leader with a cache: its rivals need no time to warm up, and at its worst it is only a few times slower.
const CACHING_LEADER_FACTOR: f64 = 0.25;
/// What trials may spend before they have earned it.
const CREDIT: Duration = Duration::from_millis(20);
/// A run shorter than this is over before a trial could pay.
const HEAD_START: Duration = Duration::from_millis(3);
/// A run this long may load a graphics driver for a trial.
const LONG_RUN: Duration = Duration::from_secs(1);
/// The trials of each round may run twice as long as those of the last, since a cache needs time to warm up.
const FIRST_TRIAL: Duration = Duration::from_millis(40);
const LONGEST_TRIAL: Duration = Duration::from_secs(20);
/// A trial that others are waiting behind is this many times as short.
const BRIEF_TRIAL_DIVISOR: u32 = 4;
/// A cache fills any budget, so on trial it gets as much as the leader has, and at least this.
const LEAST_CACHE: u64 = 12 << 20;
/// It gets that much again for each such period of the run, since some patterns pay only with a large cache.
const CACHE_PERIOD: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TrialOutcome {
    Undecided,
    Won,
    Lost,
}

/// The rate that a challenger has to pass, if the leader's is at most `leader_rate`.
pub(super) fn winning_rate(leader_rate: f64, is_uncertain: bool) -> f64 {
    leader_rate * if is_uncertain { LONG_JUMP_MARGIN } else { MARGIN }
}

#[derive(Default)]
pub(super) struct TrialSchedule {
    leader_time: Duration,
    earned: Duration,
    /// On all trials, with their loading.
    spent: Duration,
    /// Earned, but given up to keep trials apart.
    waived: Duration,
    /// The cost of loading the next challenger, while that is more than has been earned.
    saving_for: Duration,
    /// `spent` when the present trial's challenger was ready.
    trial_start: Option<Duration>,
    rounds: u32,
    /// All that has been lent, and the part of it that lengthens the present trial.
    lent: Duration,
    extension: Duration,
    /// Whether the present trial, or the next, is followed by another in its round.
    has_rivals_waiting: bool,
    /// The most that all trials may take, whatever they have earned.
    limit: Option<Duration>,
    /// Set when memory is too short for two engines.
    is_suspended: bool,
}

impl TrialSchedule {
    pub(super) fn add_leader_time(&mut self, time: Duration, leader_has_cache: bool) {
        let mut share = FIRST_SHARE * SHARE_DECAY.powi(self.rounds as i32);
        if leader_has_cache {
            share *= CACHING_LEADER_FACTOR;
        }
        self.leader_time += time;
        self.earned += time.mul_f64(share.max(LEAST_SHARE));
    }

    /// Holds trials to the least share of the whole run, of which the leader needs this much more.
    pub(super) fn limit_to_run(&mut self, seconds_left: f64) {
        let run = self.leader_time.as_secs_f64() + seconds_left;
        self.limit = Duration::try_from_secs_f64(LEAST_SHARE * run).ok();
    }

    /// The first time that is added in a trial is its loading, which does not count toward its length.
    pub(super) fn add_trial_time(&mut self, time: Duration) {
        self.spent += time;
        if self.trial_start.is_none() {
            self.trial_start = Some(self.spent);
        }
    }

    pub(super) fn is_challengers_turn(&self) -> bool {
        !self.is_suspended && self.leader_time >= HEAD_START && self.affords(self.saving_for)
    }

    /// Notes what the next trial costs to start. If that has not been earned, the challenger gets no turn until it has.
    pub(super) fn save_for(&mut self, cost: Duration) {
        self.saving_for = if self.affords(cost) { Duration::ZERO } else { cost };
    }

    pub(super) fn is_saving(&self) -> bool {
        !self.saving_for.is_zero()
    }

    pub(super) fn begin_trial(&mut self) {
        self.trial_start = None;
    }

    /// Lengthens the present trial with time that has not been earned, up to `most` over the whole run. That is held to
    /// the least share of the `seconds_left` that the leader needs.
    pub(super) fn lend(&mut self, most: Duration, seconds_left: f64) {
        let affordable = Duration::try_from_secs_f64(LEAST_SHARE * seconds_left).unwrap_or(Duration::MAX);
        self.extension = most.min(affordable).saturating_sub(self.lent);
        self.lent += self.extension;
    }

    /// Says whether the trial that is about to start is not the last of its round.
    pub(super) fn set_rivals_waiting(&mut self, are_waiting: bool) {
        self.has_rivals_waiting = are_waiting;
    }

    /// `challenger_rate` is the least that the challenger's may be.
    pub(super) fn judge(&self, winning_rate: f64, challenger_rate: f64) -> TrialOutcome {
        if challenger_rate > winning_rate {
            TrialOutcome::Won
        } else if self.trial_time() >= self.trial_length() {
            TrialOutcome::Lost
        } else {
            TrialOutcome::Undecided
        }
    }

    /// The next round waits a while, so that one that ends early is not followed at once by another.
    pub(super) fn end_trial(&mut self) {
        self.extension = Duration::ZERO;
        if !self.has_rivals_waiting {
            self.waived += self.trial_length().saturating_sub(self.trial_time()) / 2;
            self.rounds += 1;
        }
        self.trial_start = None;
    }

    pub(super) fn suspend(&mut self) {
        self.is_suspended = true;
    }

    pub(super) fn resume(&mut self) {
        self.is_suspended = false;
    }

    pub(super) fn is_suspended(&self) -> bool {
        self.is_suspended
    }

    /// The bytes that a challenger may fill with its cache.
    pub(super) fn cache_allowance(&self, leader_bytes: u64) -> u64 {
        let periods = self.leader_time.div_duration_f64(CACHE_PERIOD).max(1.0);
        (leader_bytes.max(LEAST_CACHE) as f64 * periods) as u64
    }

    /// How many have ended.
    #[cfg(test)]
    pub(super) fn rounds(&self) -> u32 {
        self.rounds
    }

    pub(super) fn is_long_run(&self) -> bool {
        self.leader_time >= LONG_RUN
    }

    /// The part of all the time so far that went on trials.
    pub(super) fn share_spent(&self) -> f64 {
        let total = self.spent + self.leader_time;
        self.spent.div_duration_f64(total.max(Duration::from_nanos(1)))
    }

    fn affords(&self, cost: Duration) -> bool {
        let is_earned = (self.spent + self.waived).saturating_add(cost) < self.earned + self.lent + CREDIT;
        is_earned && self.limit.is_none_or(|limit| self.spent.saturating_add(cost) < limit)
    }

    fn trial_time(&self) -> Duration {
        self.trial_start.map_or(Duration::ZERO, |start| self.spent - start)
    }

    fn trial_length(&self) -> Duration {
        let length = FIRST_TRIAL.saturating_mul(2u32.saturating_pow(self.rounds)).min(LONGEST_TRIAL);
        self.extension + if self.has_rivals_waiting { length / BRIEF_TRIAL_DIVISOR } else { length }
    }
}

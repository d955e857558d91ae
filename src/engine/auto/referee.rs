//! When to try another engine, for how long, and when it has won.

use std::time::Duration;

/// A challenger must be this many times as fast, so that two close engines do not take turns.
const MARGIN: f64 = 1.5;
/// The time that trials earn for each second of the leader's, at first and at the least.
const FIRST_SHARE: f64 = 0.3;
const LEAST_SHARE: f64 = 0.04;
/// The first share is this much smaller while HashLife leads: the others need no time to learn a pattern, and at its
/// worst it is only a few times slower than they are.
const LEARNER_DISCOUNT: f64 = 0.25;
/// What trials may spend before they have earned it.
const ADVANCE: Duration = Duration::from_millis(20);
/// A run shorter than this is over before a trial could pay.
const HEAD_START: Duration = Duration::from_millis(3);
/// Each trial may run twice as long as the last, since HashLife needs time to learn a pattern.
const FIRST_TRIAL: Duration = Duration::from_millis(40);
const LONGEST_TRIAL: Duration = Duration::from_secs(20);
/// HashLife fills any budget, so on trial it gets as much as the leader has, and at least this.
const LEAST_CACHE: u64 = 12 << 20;
/// In a long run it gets that much again for each such time, since some patterns need a large cache to be learnt.
const CACHE_PERIOD: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Undecided,
    Won,
    Lost,
}

#[derive(Default)]
pub(super) struct Referee {
    led: Duration,
    earned: Duration,
    /// On all trials, with their loading.
    spent: Duration,
    /// Earned, but given up to keep trials apart.
    waived: Duration,
    saving_for: Duration,
    /// `spent` when the present trial's challenger was ready.
    trial_start: Option<Duration>,
    trials: u32,
    /// Set when memory is too short for two engines.
    is_suspended: bool,
}

impl Referee {
    pub(super) fn led(&mut self, time: Duration, is_hashlife: bool) {
        let share = FIRST_SHARE * 0.7f64.powi(self.trials as i32) * if is_hashlife { LEARNER_DISCOUNT } else { 1.0 };
        self.led += time;
        self.earned += time.mul_f64(share.max(LEAST_SHARE));
    }

    pub(super) fn tried(&mut self, time: Duration) {
        self.spent += time;
        self.trial_start.get_or_insert(self.spent);
    }

    pub(super) fn is_challengers_turn(&self) -> bool {
        !self.is_suspended && self.led >= HEAD_START && self.affords(self.saving_for)
    }

    /// Whether the cost of starting a trial has been earned. If not, the challenger gets no turn until it has.
    pub(super) fn save_up(&mut self, cost: Duration) -> bool {
        self.saving_for = if self.affords(cost) { Duration::ZERO } else { cost };
        self.saving_for.is_zero()
    }

    fn affords(&self, cost: Duration) -> bool {
        (self.spent + self.waived).saturating_add(cost) < self.earned + ADVANCE
    }

    pub(super) fn begin_trial(&mut self) {
        self.trial_start = None;
    }

    /// Compares the most that the leader's rate may be with the least that the challenger's is.
    pub(super) fn judge(&self, leader: f64, challenger: f64) -> Verdict {
        if challenger > MARGIN * leader {
            Verdict::Won
        } else if self.trial_time() >= self.trial_length() {
            Verdict::Lost
        } else {
            Verdict::Undecided
        }
    }

    /// The next trial waits a while, so that a quick verdict is not followed at once by another.
    pub(super) fn end_trial(&mut self) {
        self.waived += self.trial_length().saturating_sub(self.trial_time()) / 2;
        self.trial_start = None;
        self.trials += 1;
    }

    pub(super) fn suspend(&mut self) {
        self.is_suspended = true;
    }

    pub(super) fn expects_trial(&self) -> bool {
        !self.is_suspended
    }

    /// The bytes that a challenger may fill with what it learns.
    pub(super) fn cache_allowance(&self, leader_bytes: u64) -> u64 {
        (leader_bytes.max(LEAST_CACHE) as f64 * self.led.div_duration_f64(CACHE_PERIOD).max(1.0)) as u64
    }

    pub(super) fn trials(&self) -> u32 {
        self.trials
    }

    pub(super) fn is_long_run(&self) -> bool {
        self.led >= Duration::from_secs(1)
    }

    pub(super) fn share_spent(&self) -> f64 {
        self.spent.div_duration_f64((self.spent + self.led).max(Duration::from_nanos(1)))
    }

    fn trial_time(&self) -> Duration {
        self.trial_start.map_or(Duration::ZERO, |start| self.spent - start)
    }

    fn trial_length(&self) -> Duration {
        (FIRST_TRIAL * (1 << self.trials.min(16))).min(LONGEST_TRIAL)
    }
}

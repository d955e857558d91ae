//! The session's memory budget, shared out among its documents' histories and the tasks that run engines of their own.
//!
//! A task waits until the budget has a useful share for it. It then gets its lease, and starts once the engine on
//! screen has shrunk to make room.

use std::mem::take;
use std::sync::{Arc, Weak};

use crate::base::budget::{Budget, Lease, Purpose};
use crate::platform::control::Control;
use crate::sim::HistoryBudget;

pub(super) struct LeaseQueue {
    budget: Budget,
    checkpoints: Lease,
    undo: Lease,
    waiting: Vec<LeaseRequest>,
    /// Those that wait only for the engine to shrink.
    granted: Vec<(LeaseRequest, Lease)>,
    started: Vec<LeaseHolder>,
}

pub(super) struct LeaseRequest {
    pub purpose: Purpose,
    /// Stopped when the task is cancelled.
    pub control: Control,
    /// Starts the task, which keeps the lease until it ends.
    pub start: Box<dyn FnOnce(Arc<Lease>)>,
}

struct LeaseHolder {
    control: Control,
    lease: Weak<Lease>,
}

impl LeaseQueue {
    pub(super) fn new(budget: Budget) -> Self {
        let checkpoints = budget.lease(Purpose::Checkpoints);
        let undo = budget.lease(Purpose::Undo);
        Self { budget, checkpoints, undo, waiting: Vec::new(), granted: Vec::new(), started: Vec::new() }
    }

    /// What each of that many documents gets.
    pub(super) fn history_budget(&self, documents: usize) -> HistoryBudget {
        let share = |lease: &Lease| lease.bytes() / documents as u64;
        HistoryBudget { checkpoints: share(&self.checkpoints), undo: share(&self.undo) }
    }

    pub(super) fn engine_share(&self) -> u64 {
        self.budget.engine_share()
    }

    pub(super) fn push(&mut self, request: LeaseRequest) {
        self.waiting.push(request);
    }

    /// Gives a lease to each waiting task that there is memory for. Returns whether there was one.
    pub(super) fn grant(&mut self) -> bool {
        self.waiting.retain(|request| !request.control.should_stop());
        self.granted.retain(|(request, _)| !request.control.should_stop());
        self.started.retain(|holder| holder.lease.strong_count() > 0);
        // A cancelled task is about to give its memory back, often for the very task that replaces it.
        if self.started.iter().any(|holder| holder.control.should_stop()) {
            return false;
        }
        let granted_before = self.granted.len();
        for request in take(&mut self.waiting) {
            if self.budget.has_room_for(request.purpose) {
                let lease = self.budget.lease(request.purpose);
                self.granted.push((request, lease));
            } else {
                self.waiting.push(request);
            }
        }
        self.granted.len() > granted_before
    }

    /// Call it once the engine has shrunk. What it keeps beyond its share, `overrun`, comes out of the new leases.
    pub(super) fn start_granted(&mut self, mut overrun: u64) {
        for (request, mut lease) in take(&mut self.granted) {
            overrun -= lease.give_back(overrun);
            let lease = Arc::new(lease);
            self.started.push(LeaseHolder { control: request.control, lease: Arc::downgrade(&lease) });
            (request.start)(lease);
        }
    }
}

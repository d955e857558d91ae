//! The mailboxes between the simulation thread and its owner.

use std::mem::take;
use std::sync::Arc;

use num_bigint::BigUint;
use parking_lot::{Condvar, Mutex};

use super::{Command, Notice, Shown, Status};
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::view::ViewRequest;

/// Called from any thread when there is something new to collect.
pub(crate) type Wake = Arc<dyn Fn() + Send + Sync>;

pub(super) struct Link {
    mail: Mutex<Mail>,
    arrival: Condvar,
    /// Stopped whenever a command is waiting.
    pub control: Control,
    wake: Wake,
}

#[derive(Default)]
struct Mail {
    commands: Vec<Command>,
    commands_sent: u64,
    view: Option<(ViewRequest, BigUint)>,
    /// Whether anything has changed since the thread last looked.
    is_unread: bool,
    is_closed: bool,
    frame: Option<Shown>,
    status: Option<Status>,
    notices: Vec<Notice>,
}

/// How long the thread may sleep if no mail comes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rest {
    None,
    Until(Instant),
    Forever,
}

impl Link {
    pub(super) fn new(wake: Wake) -> Self {
        Self { mail: Mutex::default(), arrival: Condvar::new(), control: Control::default(), wake }
    }

    pub(super) fn send(&self, commands: impl IntoIterator<Item = Command>) {
        let mut mail = self.mail.lock();
        for command in commands {
            mail.commands.push(command);
            mail.commands_sent += 1;
        }
        self.control.stop();
        self.ring(&mut mail);
    }

    pub(super) fn commands_sent(&self) -> u64 {
        self.mail.lock().commands_sent
    }

    /// Views wait for the end of the slice, so that flying does not break the engine's stride.
    pub(super) fn set_view(&self, request: ViewRequest, generation: BigUint) {
        let mut mail = self.mail.lock();
        if mail.view.as_ref().is_none_or(|(old, _)| *old != request) {
            self.ring(&mut mail);
        }
        mail.view = Some((request, generation));
    }

    pub(super) fn take_frame(&self) -> Option<Shown> {
        let mut mail = self.mail.lock();
        let frame = mail.frame.take()?;
        self.ring(&mut mail);
        Some(frame)
    }

    pub(super) fn take_news(&self) -> (Option<Status>, Vec<Notice>) {
        let mut mail = self.mail.lock();
        (mail.status.take(), take(&mut mail.notices))
    }

    pub(super) fn close(&self) {
        let mut mail = self.mail.lock();
        mail.is_closed = true;
        self.control.stop();
        self.ring(&mut mail);
    }

    /// The waiting commands, which may be none, or `None` once the link is closed.
    pub(super) fn receive(&self, rest: Rest) -> Option<Vec<Command>> {
        let mut mail = self.mail.lock();
        match rest {
            Rest::None => {}
            Rest::Until(time) => _ = self.arrival.wait_while_until(&mut mail, |mail| !mail.is_unread, time),
            Rest::Forever => self.arrival.wait_while(&mut mail, |mail| !mail.is_unread),
        }
        mail.is_unread = false;
        self.control.resume();
        (!mail.is_closed).then(|| take(&mut mail.commands))
    }

    /// The view to show, unless the last frame is still waiting to be taken.
    pub(super) fn wanted_view(&self) -> Option<(ViewRequest, BigUint)> {
        let mail = self.mail.lock();
        mail.view.clone().filter(|_| mail.frame.is_none())
    }

    pub(super) fn publish(&self, frame: Option<Shown>, status: Option<Status>, notices: Vec<Notice>) {
        if frame.is_none() && status.is_none() && notices.is_empty() {
            return;
        }
        let mut mail = self.mail.lock();
        mail.frame = frame.or(mail.frame.take());
        mail.status = status.or(mail.status.take());
        mail.notices.extend(notices);
        drop(mail);
        (self.wake)();
    }

    fn ring(&self, mail: &mut Mail) {
        mail.is_unread = true;
        self.arrival.notify_one();
    }
}

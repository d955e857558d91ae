//! The timeline that Golly can record in a macrocell: `#FRAMES count start base^power`, then a `#FRAME index node` for
//! each frame. The file's `#G` is of the frame that was on screen, which need not be its last node.

use num_bigint::BigUint;

use crate::base::number;

pub(crate) struct RecordedFrames {
    start: BigUint,
    step: BigUint,
    /// The highest node that is a frame, and the frames that it is.
    newest_node: u64,
    newest_frames: Vec<u64>,
}

impl RecordedFrames {
    /// Reads what follows `#FRAMES`.
    pub(crate) fn parse(fields: &str) -> Option<Self> {
        let mut words = fields.split_whitespace().skip(1);
        let mut next_count = || number::parse_count(words.next()?).ok();
        Some(Self { start: next_count()?, step: next_count()?, newest_node: 0, newest_frames: Vec::new() })
    }

    /// Reads what follows `#FRAME`.
    pub(crate) fn add_frame(&mut self, fields: &str) {
        let mut numbers = fields.split_whitespace().map(str::parse::<u64>);
        let (Some(Ok(frame)), Some(Ok(node))) = (numbers.next(), numbers.next()) else { return };
        if node > self.newest_node {
            self.newest_node = node;
            self.newest_frames.clear();
        }
        if node == self.newest_node {
            self.newest_frames.push(frame);
        }
    }

    /// The generation of the file's last node. An oscillator is several frames, and `stated` may be one of them.
    pub(crate) fn generation_of(&self, last_node: u64, stated: &BigUint) -> BigUint {
        let generation = |&frame: &u64| &self.start + &self.step * frame;
        match self.newest_frames.last() {
            None => stated.max(&self.start).clone(),
            Some(_) if last_node != self.newest_node => stated.clone(),
            Some(_) if self.newest_frames.iter().any(|frame| generation(frame) == *stated) => stated.clone(),
            Some(frame) => generation(frame),
        }
    }
}

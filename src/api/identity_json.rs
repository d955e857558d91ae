//! An identity as JSON, which is the same for the command and the library.

use serde_json::{Map, Value, json};

use crate::analysis::{Activity, Emitter, GaveUp, Identity, Motion, Verdict};
use crate::rule::Rule;

pub(crate) fn identity_json(identity: &Identity, rule: &Rule) -> Value {
    let mut report = match &identity.verdict {
        Verdict::Periodic { motion, apgcode, name } => {
            let mut report = motion_json(*motion);
            report["apgcode"] = apgcode.as_deref().into();
            if let Some(name) = *name {
                report["name"] = name.into();
            }
            if motion.period > 1 || motion.moves() {
                add_activity(&mut report, identity.activity.as_ref(), *motion);
            }
            report
        }
        Verdict::Dies { lifespan } => json!({"kind": "dies", "lifespan": lifespan}),
        Verdict::Settles { lifespan } => {
            let mut report = json!({"kind": "settles", "lifespan": lifespan, "census": null});
            if let Some(motion) = identity.final_motion {
                report["becomes"] = motion_json(motion);
            }
            report
        }
        Verdict::Grows { looked, growth } => {
            let mut report = json!({"kind": "unknown", "generations": looked, "reason": "growth"});
            if let Some(emitter) = &growth.emitter {
                report["growth"] = emitter_json(emitter);
            }
            report
        }
        Verdict::Unknown { looked, reason } => {
            let reason = match reason {
                GaveUp::AtLimit => "max-gens",
                GaveUp::Outgrown => "population",
                GaveUp::OutOfMemory => "memory",
                GaveUp::Cancelled => "interrupted",
            };
            json!({"kind": "unknown", "generations": looked, "reason": reason})
        }
    };
    if let Some(census) = &identity.census {
        let counts = census.rows.iter().map(|row| (row.apgcode.clone(), row.count().into()));
        report["census"] = counts.collect::<Map<_, _>>().into();
    }
    if let Some(left_out) = identity.left_out {
        report["left_out"] = left_out.explanation().into();
    }
    report["rule"] = rule.to_string().into();
    report
}

fn motion_json(motion: Motion) -> Value {
    let kind = match motion.period {
        _ if motion.moves() => "spaceship",
        1 => "still-life",
        _ => "oscillator",
    };
    let mut report = json!({"kind": kind, "period": motion.period, "dx": motion.dx, "dy": motion.dy});
    if motion.moves() {
        report["velocity"] = motion.velocity().into();
    }
    report
}

/// What was not measured is null. Counts of cells can pass 2^53, so they are strings.
fn add_activity(report: &mut Value, activity: Option<&Activity>, motion: Motion) {
    let populations = activity.and_then(|activity| activity.populations.as_ref());
    report["heat"] = activity.map(|activity| activity.heat).into();
    report["min_population"] = populations.map(|range| range.start().to_string()).into();
    report["max_population"] = populations.map(|range| range.end().to_string()).into();
    if motion.moves() {
        return;
    }
    let roles = activity.and_then(|activity| activity.roles.as_ref());
    report["rotor"] = roles.map(|roles| roles.rotor.to_string()).into();
    report["stator"] = roles.map(|roles| roles.stator.to_string()).into();
    report["cell_periods"] = Value::Null;
    for (period, cells) in roles.and_then(|roles| roles.period_map.as_ref()).into_iter().flatten() {
        report["cell_periods"][period.to_string()] = cells.population().to_string().into();
    }
}

fn emitter_json(emitter: &Emitter) -> Value {
    let Motion { period, dx, dy } = emitter.motion;
    let mut report = json!({"kind": emitter.kind(), "period": period, "dx": dx, "dy": dy, "emits": null});
    for emitted in emitter.emits.iter().flatten() {
        report["emits"][&emitted.apgcode] = emitted.count.into();
    }
    if let Some(stream_period) = emitter.shorter_stream_period() {
        report["stream_period"] = stream_period.into();
    }
    report
}

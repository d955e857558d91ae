//! Rules that go by a name.

/// A well-known rule.
pub(crate) struct Preset {
    pub name: &'static str,
    /// The canonical spelling.
    pub rule: &'static str,
    /// A few words on how it behaves.
    #[cfg_attr(not(feature = "graphics"), allow(dead_code))]
    pub description: &'static str,
}

const fn preset(name: &'static str, rule: &'static str, description: &'static str) -> Preset {
    Preset { name, rule, description }
}

/// The rules to offer in a menu. Each can also be typed by name.
pub(crate) const PRESETS: &[Preset] = &[
    preset("Life", "B3/S23", "Conway's rule"),
    preset("HighLife", "B36/S23", "Like Life, with a small replicator"),
    preset("Day & Night", "B3678/S34678", "Live and dead regions behave alike"),
    preset("Seeds", "B2/S", "No cell survives, yet nearly everything explodes"),
    preset("2x2", "B36/S125", "Patterns made of 2x2 blocks stay that way"),
    preset("Morley", "B368/S245", "Slow spaceships and a natural puffer"),
    preset("DryLife", "B37/S23", "Like Life, but large soups keep growing"),
    preset("Pedestrian Life", "B38/S23", "Like Life, with natural oblique puffers"),
    preset("EightLife", "B3/S238", "Life, except that a surrounded cell survives"),
    preset("34 Life", "B34/S34", "Many small oscillators; soups explode"),
    preset("Maze", "B3/S12345", "Grows corridors"),
    preset("Mazectric", "B3/S1234", "Grows long, straight corridors"),
    preset("Coral", "B3/S45678", "Grows slowly into a solid reef"),
    preset("Life without Death", "B3/S012345678", "Ink blots that send out ladders"),
    preset("Replicator", "B1357/S1357", "Every pattern makes copies of itself"),
    preset("Diamoeba", "B35678/S5678", "Large diamonds with restless edges"),
    preset("Anneal", "B4678/S35678", "A vote that smooths soups into blobs"),
    preset("tlife", "B3/S2-i34q", "A non-totalistic cousin of Life with a T-shaped spaceship"),
    preset("LeapLife", "B2n3/S23-q", "A non-totalistic cousin of Life with a small knightship"),
    preset("Just Friends", "B2-a/S12", "Birth needs two neighbours that are not side by side"),
];

/// More names, in the form that [`key`] gives.
const ALIASES: &[(&str, &str)] = &[
    ("conway", "B3/S23"),
    ("conwayslife", "B3/S23"),
    ("conwaylife", "B3/S23"),
    ("gameoflife", "B3/S23"),
    ("conwaysgameoflife", "B3/S23"),
    ("dayandnight", "B3678/S34678"),
    ("move", "B368/S245"),
    ("lwod", "B3/S012345678"),
    ("flakes", "B3/S012345678"),
    ("honeylife", "B38/S238"),
    ("dotlife", "B3/S023"),
    ("flock", "B3/S12"),
    ("longlife", "B345/S5"),
    ("livefreeordie", "B2/S0"),
    ("serviettes", "B234/S"),
    ("gnarl", "B1/S1"),
    ("fredkin", "B1357/S02468"),
    ("amoeba", "B357/S1358"),
    ("assimilation", "B345/S4567"),
    ("coagulations", "B378/S235678"),
    ("stains", "B3678/S235678"),
    ("walledcities", "B45678/S2345"),
    ("pseudolife", "B357/S238"),
    ("vote", "B5678/S45678"),
    ("antilife", "B0123478/S01234678"),
    ("stateinvestigator", "LifeInvestigator"),
    ("briansbrain", "/2/3"),
    ("starwars", "345/2/4"),
    ("bosco", "R5,C0,M1,S34..58,B34..45,NM"),
    ("bugs", "R5,C0,M1,S34..58,B34..45,NM"),
];

/// A name without the case, spaces and punctuation that people vary.
fn key(name: &str) -> String {
    name.chars().filter(|&c| !" '’&-_".contains(c)).map(|c| c.to_ascii_lowercase()).collect()
}

pub(super) fn find(name: &str) -> Option<&'static str> {
    let wanted = key(name);
    if let Some(preset) = PRESETS.iter().find(|preset| key(preset.name) == wanted) {
        return Some(preset.rule);
    }
    let (_, rule) = ALIASES.iter().find(|(alias, _)| *alias == wanted)?;
    Some(rule)
}

//! Rules that go by a name.

/// A well-known rule.
pub(crate) struct Preset {
    /// The heading that it is under in a menu.
    #[cfg_attr(not(feature = "graphics"), allow(dead_code))]
    pub group: &'static str,
    pub name: &'static str,
    /// The canonical spelling, with all its states.
    pub rule: &'static str,
    /// A few words on how it behaves.
    #[cfg_attr(not(feature = "graphics"), allow(dead_code))]
    pub description: &'static str,
}

macro_rules! presets {
    ($($group:literal: $(($name:literal, $rule:literal, $description:literal))+)+) => {
        &[$($(Preset { group: $group, name: $name, rule: $rule, description: $description },)+)+]
    };
}

/// The rules to offer in a menu. Each can also be typed by name.
pub(crate) const PRESETS: &[Preset] = presets! {
    "Two states":
        ("Life", "B3/S23", "Conway's rule")
        ("HighLife", "B36/S23", "Like Life, with a small replicator")
        ("Day & Night", "B3678/S34678", "Live and dead regions behave alike")
        ("Seeds", "B2/S", "No cell survives, yet nearly everything explodes")
        ("2x2", "B36/S125", "Patterns made of 2x2 blocks stay that way")
        ("Morley", "B368/S245", "Slow spaceships and a natural puffer")
        ("DryLife", "B37/S23", "Like Life, but large soups keep growing")
        ("Pedestrian Life", "B38/S23", "Like Life, with natural oblique puffers")
        ("EightLife", "B3/S238", "Life, except that a surrounded cell survives")
        ("34 Life", "B34/S34", "Many small oscillators; soups explode")
        ("Maze", "B3/S12345", "Grows corridors")
        ("Mazectric", "B3/S1234", "Grows long, straight corridors")
        ("Coral", "B3/S45678", "Grows slowly into a solid reef")
        ("Life without Death", "B3/S012345678", "Ink blots that send out ladders")
        ("Replicator", "B1357/S1357", "Every pattern makes copies of itself")
        ("Diamoeba", "B35678/S5678", "Large diamonds with restless edges")
        ("Anneal", "B4678/S35678", "A vote that smooths soups into blobs")
        ("tlife", "B3/S2-i34q", "A non-totalistic cousin of Life with a T-shaped spaceship")
        ("LeapLife", "B2n3/S23-q", "A non-totalistic cousin of Life with a small knightship")
        ("Just Friends", "B2-a/S12", "Birth needs two neighbours that are not side by side")
    "Generations":
        ("Brian's Brain", "/2/3", "Seeds with a pause, full of spaceships at the speed of light")
        ("Star Wars", "345/2/4", "Spaceships fly among walls that build themselves")
        ("Frogs", "12/34/3", "Scott Robert Ladd's chaotic rule")
        ("Bloomerang", "234/34678/24", "John Elliott's rule, which grows with long trails")
    "Marked cells":
        ("LifeHistory", "LifeHistory", "Life that shows where cells have been, with marks and walls")
        ("LifeSuper", "LifeSuper", "LifeHistory with more marks, and colours that are inherited")
        ("LifeInvestigator", "LifeInvestigator", "Life among fixed cells that kill, feed or count as neighbours")
    "Larger than Life":
        ("Bosco", "R5,C0,M1,S34..58,B34..45,NM", "Kellie Evans's rule, with round spaceships called bugs")
        ("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM", "David Griffeath's bugs at twice the range")
        ("Majority", "R4,C0,M1,S41..81,B41..81,NM", "A vote among 81 cells")
        ("Waffle", "R7,C0,M1,S100..200,B75..170,NM", "Kellie Evans's rule, which grows a lattice")
    "Tables":
        ("WireWorld", "WireWorld", "Brian Silverman's electrons on wires")
        ("Langton's loops", "Langtons-Loops", "Christopher Langton's loops, which copy themselves")
        ("JvN29", "JvN29", "John von Neumann's rule for machines that build machines")
        ("Nobili32", "Nobili32", "Von Neumann's rule, with Renato Nobili's crossings")
        ("Hutton32", "Hutton32", "Nobili's rule, with Tim Hutton's simpler construction")
};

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
    ("langtonsloop", "Langtons-Loops"),
    ("jvn32", "Nobili32"),
    ("modjvn32", "Hutton32"),
    ("boscosrule", "R5,C0,M1,S34..58,B34..45,NM"),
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

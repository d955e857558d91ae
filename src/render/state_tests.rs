//! The pixels of states, icons and hexagons.

use std::sync::Arc;

use egui::Color32;
use glam::DVec2;

use super::picture::Picture;
use super::tests::{LOOK, SIZE, camera, color_of, frame, pixels, screen};
use super::*;
use crate::base::geometry::{Area, Point, Rect};
use crate::palette::contrast;
use crate::pattern::{Blend, Cells, StateTree, Tree};
use crate::rule::{CellShape, Rule, RuleSources, SuppliedRule};
use crate::testing::{picture, rule, state_soup};
use crate::view::{Canvas, Frame, MarkKind};

fn palette(rule: &Rule) -> Arc<StatePalette> {
    Arc::new(StatePalette::new(rule))
}

fn drawn(screen: &mut Offscreen, cells: &Cells, palette: &Arc<StatePalette>, camera: &Camera) -> Picture {
    screen.draw(&Shading::with_states(&frame(cells, camera), palette), camera, None).unwrap()
}

/// A rule in which nothing changes, with these sections after its table.
fn styled_rule(states: u16, sections: &str) -> Rule {
    let text = format!("@RULE Styled\n@TABLE\nn_states:{states}\nneighborhood:vonNeumann\nsymmetries:none\n{sections}");
    let supplied = vec![SuppliedRule { name: "Styled".into(), text: text.into(), first_line: 1 }];
    Rule::parse_in("Styled", &RuleSources { supplied, ..RuleSources::default() }).unwrap()
}

fn distance(a: Color32, b: Color32) -> u32 {
    a.to_array().into_iter().zip(b.to_array()).map(|(a, b)| u32::from(a.abs_diff(b))).sum()
}

#[test]
fn every_state_stands_out_from_the_canvas_and_from_the_others_in_every_theme() {
    let awkward = "1 0 0 0\n2 255 255 255\n3 0 0 96\n4 255 255 0\n5 48 48 48\n6 128 128 128";
    let mut rules = vec![styled_rule(7, &format!("@COLORS\n0 48 48 48\n{awkward}"))];
    rules.push(styled_rule(7, &format!("@COLORS\n0 255 255 255\n{awkward}")));
    // The dark and the light canvas's own colours.
    rules.push(styled_rule(3, "@COLORS\n1 10 13 20\n2 252 252 250"));
    rules.extend(["LifeSuper", "LifeInvestigator", "WireWorld", "345/2/6", "R2,C5,S1,B2"].map(rule));
    for (rule, theme) in rules.iter().flat_map(|rule| Theme::ALL.map(|theme| (rule, theme))) {
        let palette = palette(rule);
        let colors: Vec<_> = (1..rule.states()).map(|state| palette.color(state as u8, theme)).collect();
        for (index, &color) in colors.iter().enumerate() {
            let context = format!("state {} of {rule} in {theme:?}", index + 1);
            assert!(contrast(color, theme.colors().canvas) >= theme.colors().least_state_contrast, "{context}");
            assert!(colors[..index].iter().all(|&other| distance(color, other) >= 10), "{context}");
        }
    }
    let vivid = styled_rule(3, "@COLORS\n1 0 128 255\n2 255 128 0");
    assert_eq!(palette(&vivid).color(2, Theme::Dark), Color32::from_rgb(255, 128, 0), "what is legible is kept");
}

#[test]
fn each_pixel_has_the_colour_of_the_state_that_the_pointer_would_hit() {
    let soup = state_soup(240, 160, "/2/40H", 1);
    let palette = palette(&soup.rule);
    let mut screen = screen(Appearance { grid: false, ..LOOK });
    for (shape, pixels_a_cell) in [(CellShape::Square, 1.0), (CellShape::Square, 4.0), (CellShape::Hexagon, 4.0)] {
        let camera = camera(pixels_a_cell).with_shape(shape);
        let shading = Shading::with_states(&frame(&soup.cells, &camera), &palette);
        let picture = screen.draw(&shading, &camera, None).unwrap();
        let mut wrong = 0;
        for (x, y) in pixels(SIZE) {
            let cell = camera.cell_at(DVec2::new(x.into(), y.into()));
            let state = soup.cells.state(&cell);
            assert_eq!(shading.state_at(&cell), Some(state));
            wrong += u32::from(picture.pixel(x, y) != palette.color(state, LOOK.theme));
        }
        // A pixel on a slanted side may be rounded either way.
        assert!(wrong <= if shape == CellShape::Hexagon { 20 } else { 0 }, "{wrong} wrong among {shape:?}s");
    }
}

#[test]
fn from_any_distance_live_cells_show_over_an_envelope_and_electrons_over_wires() {
    let mut screen = screen(LOOK);
    for (name, scenery) in [("LifeHistory", 2), ("WireWorld", 3)] {
        let palette = palette(&rule(name));
        let field =
            StateTree::uniform(Tree::filled(&Rect::new(-1i64 << 50, -1i64 << 50, 1u64 << 51, 1u64 << 51)), scenery);
        let cells = Cells::from(field.blended(&StateTree::from_iter([(5, 5, 1)]), Blend::Or));
        for zoom in [-1.0, -4.0, -9.0, -40.0] {
            let picture = drawn(&mut screen, &cells, &palette, &Camera::centered(&Rect::new(0, 0, 1, 1), zoom, SIZE));
            let count =
                |state| pixels(SIZE).filter(|&(x, y)| picture.pixel(x, y) == palette.color(state, LOOK.theme)).count();
            assert_eq!([count(1), count(scenery)], [1, SIZE.element_product() as usize - 1], "{name} at 2^{zoom}");
        }
    }
}

#[test]
fn icons_show_close_up_unless_they_are_turned_off() {
    // State 1 has its left half lit, and state 2 its right.
    let rows = format!("{}{}", "\"AAA....\"\n".repeat(7), "\"....AAA\"\n".repeat(7));
    let icons =
        format!("@COLORS\n1 0 255 0\n2 255 0 255\n@ICONS\nXPM\n\"7 14 2 1\"\n\". c #000000\"\n\"A c #FFFFFF\"\n{rows}");
    let palette = palette(&styled_rule(3, &icons));
    for (icons, pixels_a_cell, is_shown) in
        [(true, 16.0, true), (true, 37.5, true), (true, 8.0, false), (false, 16.0, false)]
    {
        let camera = camera(pixels_a_cell);
        let picture = drawn(&mut screen(Appearance { icons, ..LOOK }), &picture("AB"), &palette, &camera);
        let is_lit = |state: u8, column: f64| {
            let at = camera.position_of(&Point::default()) + DVec2::new(column, 0.5) * pixels_a_cell;
            picture.pixel(at.x as u32, at.y as u32) == palette.color(state, LOOK.theme)
        };
        let halves = [is_lit(1, 0.27), is_lit(1, 0.8), is_lit(2, 1.27), is_lit(2, 1.8)];
        assert_eq!(halves, [true, !is_shown, !is_shown, true], "{pixels_a_cell} pixels a cell");
    }
}

#[test]
fn with_ages_a_change_of_state_flashes_and_then_fades_to_the_states_colour() {
    let camera = camera(8.0);
    let palette = palette(&rule("WireWorld"));
    let mut screen = screen(Appearance { ages: true, ..LOOK });
    let shade = |rows| Shading::with_states(&frame(&picture(rows), &camera), &palette);
    let mut shading = shade("CB");
    let mut seen = Vec::new();
    for _ in 0..=Shading::FADE_GENERATIONS {
        shading = shade("CC").after(&shading, true);
        let picture = screen.draw(&shading, &camera, None).unwrap();
        seen.push([0, 1].map(|x| color_of(&picture, &camera, x, 0)));
    }
    let wire = palette.color(3, LOOK.theme);
    assert!(seen[0][0] == wire && distance(seen[0][1], wire) > 40);
    assert_eq!(seen.last(), Some(&[wire, wire]));
}

#[test]
fn among_hexagons_a_mark_tints_just_its_own_cells() {
    let camera = camera(12.0).with_shape(CellShape::Hexagon);
    let marked = Area::new(-2, -3, 4, 5);
    let mut canvas = Canvas::new(&camera.request(true), &Point::default());
    canvas.mark(marked, MarkKind::Miss);
    let shading = Shading::new(&Frame::of_canvas(canvas, None));
    let picture = screen(Appearance { overlay: true, grid: false, ..LOOK }).draw(&shading, &camera, None).unwrap();
    let is_wrong = |&(x, y): &(u32, u32)| {
        let is_marked = Rect::from(marked).contains(&camera.cell_at(DVec2::new(x.into(), y.into())));
        is_marked == (picture.pixel(x, y) == LOOK.theme.colors().canvas)
    };
    assert!(pixels(SIZE).filter(is_wrong).count() <= 2);
}

//! The pixels of real offscreen renders.

use egui::Color32;
use glam::{DVec2, UVec2};
use num_bigint::BigInt;

use super::picture::Picture;
use super::*;
use crate::base::geometry::{Area, Point, Rect};
use crate::pattern::{Cells, Tree};
use crate::platform::device::Gpu;
use crate::view::{Canvas, Frame, MarkKind};

pub(super) const LOOK: Appearance =
    Appearance { theme: Theme::Dark, grid: true, major_lines: true, ages: false, icons: true, overlay: false };
pub(super) const SIZE: UVec2 = UVec2::new(161, 120);
const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn cells(live: impl IntoIterator<Item = (i64, i64)>) -> Cells {
    live.into_iter().collect::<Tree>().into()
}

pub(super) fn camera(pixels_a_cell: f64) -> Camera {
    Camera::centered(&Rect::new(0, 0, 1, 1), pixels_a_cell.log2(), SIZE)
}

pub(super) fn frame(cells: &Cells, camera: &Camera) -> Frame {
    Frame::of_cells(cells, None, &camera.request(false))
}

pub(super) fn screen(look: Appearance) -> Offscreen {
    Offscreen::new(&Gpu::windowless().unwrap(), look, 1.0).unwrap()
}

impl Offscreen {
    fn cells(&mut self, cells: &Cells, camera: &Camera) -> Picture {
        self.draw(&Shading::new(&frame(cells, camera)), camera, None).unwrap()
    }
}

pub(super) fn pixels(size: UVec2) -> impl Iterator<Item = (u32, u32)> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| (x, y)))
}

/// The colour in the middle of a cell.
pub(super) fn color_of(picture: &Picture, camera: &Camera, x: i64, y: i64) -> Color32 {
    let middle = (camera.position_of(&Point::new(x, y)) + camera.span_of(DVec2::splat(0.5), 0)).as_uvec2();
    picture.pixel(middle.x, middle.y)
}

#[test]
fn a_device_lost_in_mid_frame_is_an_error() {
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let camera = camera(4.0);
    let shading = Shading::new(&frame(&cells(GLIDER), &camera));
    // A driver's loss is known at once, and a destroyed device's only at the next poll.
    for is_known in [true, false] {
        let gpu = Gpu::separate().unwrap();
        let mut renderer = Renderer::new(&gpu, format);
        let mut widgets = WidgetPass::new(&gpu, format);
        let texture = texture::new_texture(&gpu, "frame", SIZE, format, wgpu::TextureUsages::RENDER_ATTACHMENT);
        let target = Target { view: &texture.create_view(&Default::default()), size: SIZE, corner: UVec2::ZERO };
        let egui = egui::Context::default();
        let mut output = egui.run_ui(Default::default(), |ui| drop(ui.label("widgets")));
        let mut stages_done = 0;
        let outcome = gpu.guarded(|| {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            gpu.device.destroy();
            if is_known {
                gpu.notice_loss().unwrap_err();
            }
            renderer.set_cells(&shading, &camera, LOOK.theme);
            renderer.draw(&mut encoder, &target, &camera, &LOOK);
            stages_done += 1;
            widgets.draw(&mut encoder, &target, &egui, &mut output);
            stages_done += 1;
            Ok(())
        });
        output.textures_delta.clear();
        assert!(outcome.unwrap_err().to_string().contains("was lost"));
        assert_eq!(stages_done, if is_known { 2 } else { 1 }, "only egui panics, and only at a loss that is not known");
    }
}

#[test]
fn each_pixel_shows_the_cell_that_the_pointer_would_hit() {
    let soup = cells(
        (-90..90).flat_map(|y| (-90..90).map(move |x| (x, y))).filter(|(x, y)| (x * x * 7 + y * y * y + x * y) % 5 < 2),
    );
    let mut screen = screen(Appearance { grid: false, ..LOOK });
    let colors = LOOK.theme.colors();
    for (pixels_a_cell, size) in
        [(1.0, SIZE), (2.0, SIZE), (3.0, SIZE), (4.0, SIZE), (9.7, SIZE), (64.0, SIZE), (16.0, UVec2::new(2100, 9))]
    {
        let mut camera = camera(pixels_a_cell);
        camera.resize(size);
        let picture = screen.cells(&soup, &camera);
        for (x, y) in pixels(size) {
            let is_alive = soup.state(&camera.cell_at(DVec2::new(x.into(), y.into()))) != 0;
            let color = picture.pixel(x, y);
            // Large cells have gaps and round corners.
            let is_right = if is_alive { color == colors.cell || pixels_a_cell > 4.0 } else { color == colors.canvas };
            assert!(is_right, "{pixels_a_cell} pixels a cell, at {x}, {y}: {color:?}");
        }
        assert!(
            pixels(size).filter(|&(x, y)| picture.pixel(x, y) == colors.cell).count()
                > size.element_product() as usize / 8
        );
    }
}

#[test]
fn the_picture_is_the_same_far_from_the_origin() {
    let mut screen = screen(LOOK);
    let mut at = |distance: BigInt| {
        let glider = cells(GLIDER).moved(&Point::new(distance.clone(), -distance));
        screen.cells(&glider, &Camera::centered(&glider.bounds().unwrap(), 3.7, SIZE))
    };
    let near = at(0.into());
    assert!(near == at(10i64.pow(15).into()) && near == at(BigInt::from(10) << 1000));
}

#[test]
fn a_lone_glider_stays_visible_and_an_agar_stays_even() {
    let stripes = cells((-256..256).step_by(2).flat_map(|y| (-384..384).map(move |x| (x, y))));
    for theme in [Theme::Dark, Theme::Light, Theme::HighContrast] {
        let mut screen = screen(Appearance { theme, ..LOOK });
        let mut contrasts = |cells: &Cells, camera: &Camera| {
            let picture = screen.cells(cells, camera);
            pixels(SIZE).map(|(x, y)| picture.pixel(x, y).g().abs_diff(theme.colors().canvas.g())).collect::<Vec<_>>()
        };
        for zoom in [-0.9, -5.95, -20.3, -900.5] {
            let camera = Camera::centered(&Rect::new(0, 0, 1, 1), zoom, SIZE);
            assert!(contrasts(&cells(GLIDER), &camera).into_iter().max() > Some(100), "{theme:?} at 2^{zoom}");
        }
        for pixels_a_cell in [0.3, 0.77] {
            let all = contrasts(&stripes, &camera(pixels_a_cell));
            assert!(all[0] > 100 && all.iter().all(|contrast| contrast.abs_diff(all[0]) <= 1), "{theme:?}");
        }
    }
}

#[test]
fn grid_lines_fade_in() {
    let mut screen = screen(LOOK);
    let strongest = [4.0, 8.0, 20.0].map(|pixels_a_cell| {
        let picture = screen.cells(&Cells::default(), &camera(pixels_a_cell));
        pixels(SIZE).map(|(x, y)| picture.pixel(x, y).b()).max().unwrap()
    });
    let colors = LOOK.theme.colors();
    assert!(
        strongest[0] == colors.canvas.b() && strongest.is_sorted_by(|a, b| a < b) && strongest[2] == colors.line.b()
    );
}

#[test]
fn a_stale_frame_is_drawn_through_the_present_camera() {
    let mut screen = screen(LOOK);
    let glider = cells(GLIDER);
    let mut moved = camera(12.0);
    moved.pan(DVec2::new(17.0, -9.0));
    let stale = Shading::new(&frame(&glider, &camera(1.0)));
    assert!(screen.draw(&stale, &moved, None).unwrap() == screen.cells(&glider, &moved));
}

#[test]
fn marks_tint_without_hiding_cells() {
    let camera = camera(12.0);
    let mut canvas = Canvas::new(&camera.request(true), &Point::default());
    for (x, y) in [(-3, 0), (2, 0), (0, 3)] {
        canvas.add_cell(x, y);
    }
    canvas.mark(Area::new(-5, -2, 4, 4), MarkKind::Hit);
    canvas.mark(Area::new(1, -2, 4, 4), MarkKind::Miss);
    canvas.mark(Area::new(0, 3, 1, 1), MarkKind::Count(8));
    canvas.mark(Area::new(-6, -4, 100, 100), MarkKind::BoardEdge);
    let picture = screen(Appearance { overlay: true, ..LOOK })
        .draw(&Shading::new(&Frame::of_canvas(canvas, None)), &camera, None)
        .unwrap();

    let [hit, miss, on_hit, on_miss, bare] =
        [(-4, -1), (3, -1), (-3, 0), (2, 0), (0, -3)].map(|(x, y)| color_of(&picture, &camera, x, y));
    let colors = LOOK.theme.colors();
    assert!(hit.b() > hit.r() + 20 && miss.r() > miss.b() + 20 && bare == colors.canvas);
    assert!(on_hit.g() > hit.g() + 150 && on_miss.g() > miss.g() + 150);
    let edge = camera.position_of(&Point::new(-6, 0)).as_uvec2();
    assert_eq!(picture.pixel(edge.x, edge.y), colors.worked);
    let digit = camera.position_of(&Point::new(0, 3)).as_uvec2() + 1;
    let dots = pixels(UVec2::splat(10)).filter(|(x, y)| picture.pixel(digit.x + x, digit.y + y) == colors.canvas);
    assert_eq!(dots.count(), 14);
}

#[test]
fn cells_cool_with_age_and_leave_fading_trails() {
    let camera = camera(12.0);
    let colors = LOOK.theme.colors();
    let mut screen = screen(Appearance { ages: true, ..LOOK });
    let mut shading = Shading::new(&frame(&cells([(0, 0), (-2, -2)]), &camera));
    let later = frame(&cells([(0, 0), (2, 0)]), &camera);
    let mut seen = Vec::new();
    for _ in 0..=Shading::FADE_GENERATIONS {
        shading = Shading::new(&later).after(&shading, true);
        let picture = screen.draw(&shading, &camera, None).unwrap();
        seen.push([(0, 0), (2, 0), (-2, -2)].map(|(x, y)| color_of(&picture, &camera, x, y)));
    }
    assert_eq!(seen[0], [colors.old, colors.young, colors.trail]);
    assert!((colors.canvas.r() + 1..colors.trail.r()).contains(&seen[5][2].r()));
    assert_eq!(seen.last(), Some(&[colors.old, colors.old, colors.canvas]));
}

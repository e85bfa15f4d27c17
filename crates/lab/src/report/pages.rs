//! The order of the report's page.

use plyscope_core::Game;
use plyscope_report::{Block, Document};

use super::{GameReport, change, course, ladder, listed, names, openings, size};
use crate::request::Report;

pub(super) fn document(reports: &[GameReport], request: &Report) -> Document {
    let time = humantime::format_duration(request.solve_time);
    let mut blocks = vec![Block::Note(format!(
        "What is marked exact was proven within {time}. All else is an estimate from the games of computer players, {} at each level of skill, with the seed {}. Brackets hold 95% intervals, which cover the luck of the sample and not the players' mistakes.",
        request.plays, request.seed
    ))];
    let chapters = names::without_folders(&Vec::from_iter(reports.iter().map(|each| &*each.game)));
    let names = names::differences(&chapters);
    if reports.len() > 1 {
        blocks.extend(change::blocks(reports, &names));
    }
    for ((report, chapter), number) in reports.iter().zip(chapters).zip(1..) {
        let stem = &if reports.len() > 1 { format!("{number}-") } else { String::new() };
        blocks.push(Block::Chapter(chapter));
        let summary = report.rules().view(&report.start.root.1).summary;
        blocks.extend((!summary.is_empty()).then_some(Block::Note(summary)));
        blocks.extend(ladder::balance(report, stem));
        blocks.extend(openings::blocks(report, stem));
        blocks.extend(ladder::skill(report, stem));
        blocks.extend(report.size.iter().flat_map(|size| size::blocks(report, size)));
        blocks.extend(report.course.iter().flat_map(|found| course::blocks(report, found, stem)));
    }
    Document { title: format!("A report on {}", listed(&names)), blocks }
}

//! The page of one machine or part.

use fsm_core::table::{RowInfo, StateInfo};
use maud::{Markup, PreEscaped, html};

use super::layout::Book;
use super::{index, markdown, playing};
use crate::find::{Origin, Table};

pub fn page(book: &Book, table: &Table) -> Markup {
    let Table { entry, analysed, reflected, .. } = table;
    let playbook = analysed.playbook();
    let played = playbook.as_ref().filter(|it| playing::can_be_played(it));
    let body = html! {
        header {
            nav { a href=(index::FILE) { "State machines of " (book.title) } }
            h1 { span .faint { (entry.kind()) " " } (entry.name) }
            p .faint { (entry.path) " · " (entry.place) }
        }
        main {
            (markdown::rendered(reflected.doc()))
            div #stage {
                @if analysed.has_states {
                    section #diagram tabindex="0" aria-label="Diagram" {
                        @match analysed.svg_for_page() {
                            Ok(svg) => (PreEscaped(svg)),
                            Err(reason) => p .notice { (reason) },
                        }
                    }
                }
                @if let Some(playbook) = &playbook {
                    section #play aria-label="Play" {
                        @if let Some(excess) = &playbook.excess { p #limit .notice { (playing::limitation(excess)) } }
                        @if let Some(playbook) = played { (playing::panel(table, playbook)) }
                    }
                }
            }
            (rules(book, table))
            (rows(book, table))
            div .columns {
                (states(table))
                (events(table))
                div { (interface(table)) (parts(book, table)) (hosts(book, table)) }
            }
        }
    };
    book.frame(&format!("{} · {}", entry.name, book.title), played.map(|_| "player.js"), body)
}

/// It is left out if it has no items.
fn section(heading: &str, items: impl Iterator<Item = Markup>) -> Markup {
    let items = Vec::from_iter(items);
    html! { @if !items.is_empty() { section { h2 { (heading) } ul .items { @for item in items { li { (item) } } } } } }
}

fn origin(book: &Book, Origin { place, part }: &Origin) -> Markup {
    html! { span .faint { (place) @if let Some((_, part)) = part { ", in " (book.link(part)) } } }
}

fn rules(book: &Book, table: &Table) -> Markup {
    let rules = table.reflected.rules().zip(&table.rules).map(|(rule, written)| {
        html! { code { (rule) } " " (origin(book, written)) (markdown::rendered(rule.doc())) }
    });
    section(if table.entry.is_part { "Rules, proved in each host" } else { "Rules, proved for every run" }, rules)
}

fn rows(book: &Book, table: &Table) -> Markup {
    let titles = ["", "In", "On", "Only", "Go to", "And", "Written"];
    html! {
        section #rows tabindex="0" aria-label="Rows" {
            h2 { "Rows" }
            p .faint { "The first row that matches wins. Hooks do not compete." }
            table {
                thead { tr { @for title in titles { th scope="col" { (title) } } } }
                @for row in table.reflected.rows() {
                    tbody data-rows=(row.index()) {
                        @if !row.doc().is_empty() { tr { td {} td colspan="6" { (markdown::rendered(row.doc())) } } }
                        tr { (cells(book, table, row)) }
                    }
                }
            }
        }
    }
}

fn cells(book: &Book, table: &Table, row: RowInfo) -> Markup {
    html! {
        th .faint scope="row" { (row.index() + 1) }
        td { code { (row.source()) } }
        td { code { (row.trigger()) } }
        td { (clauses("if", row.guard())) (clauses("try", row.attempt())) }
        td {
            @if let Some((scrutinee, arms)) = table.analysed.arms(row.index()) {
                (clauses("match", [scrutinee]))
                @for arm in arms { div .arm { code { (arm) } } }
            } @else if let Some(target) = row.target() {
                code { (target) }
            }
        }
        td { (clauses("do", row.action())) (clauses("raise", row.raises())) }
        td { (origin(book, &table.rows[row.index()])) }
    }
}

fn clauses<'t>(keyword: &str, texts: impl IntoIterator<Item = &'t str>) -> Markup {
    html! { @for text in texts { div { span .faint { (keyword) " " } code { (text) } } } }
}

fn states(table: &Table) -> Markup {
    let states = table.states().zip(table.analysed.data()).map(|(state, data)| {
        let depth = std::iter::successors(state.parent(), |it| it.parent()).count();
        let is_region = state.parent().is_some_and(StateInfo::is_parallel);
        let marks = [
            (is_region, "region"),
            (state.is_initial() && !is_region, "initial"),
            (state.is_parallel(), "parallel"),
            (state.is_final(), "final"),
        ];
        let data = state.data_names().zip(data).map(|(name, (ty, default))| {
            format!("{name}: {ty}{}", default.map(|default| format!(" = {default}")).unwrap_or_default())
        });
        let data = Vec::from_iter(data).join(", ");
        html! {
            div style={ "margin-left:" (depth) "em" } {
                code { (state.name()) @if !data.is_empty() { "(" (data) ")" } }
                @for (_, mark) in marks.iter().filter(|(applies, _)| *applies) { " " span .faint { (mark) } }
                (markdown::rendered(state.doc()))
            }
        }
    });
    let tags = table.reflected.tags().map(|tag| {
        let members = Vec::from_iter(tag.members().map(StateInfo::name)).join(" | ");
        html! { code { "tag " (tag.name()) " = " (members) } (markdown::rendered(tag.doc())) }
    });
    section("States", states.chain(tags))
}

fn events(table: &Table) -> Markup {
    let events = table.reflected.events().zip(table.analysed.events());
    section(
        "Events",
        events.map(|(event, declared)| html! { code { (declared.text()) } (markdown::rendered(event.doc())) }),
    )
}

fn interface(table: &Table) -> Markup {
    let first_line = table.analysed.first_line();
    html! {
        (section("Parameters", first_line.parameters.iter().map(|it| html! { code { (it.name) ": " (it.ty.text) } })))
        (section("Error", first_line.error.iter().map(|ty| html! { code { (ty.text) } })))
    }
}

fn parts(book: &Book, table: &Table) -> Markup {
    let uses = table.analysed.uses().iter().zip(&table.parts).map(|(used, part)| {
        let placement = used.written.text().splitn(3, ' ').nth(2).map(|rest| format!(" {rest}")).unwrap_or_default();
        html! {
            code { "use " (book.link(&part.entry)) (used.written.arguments_text()) (placement) }
            (markdown::rendered(&used.written.attributes.doc))
        }
    });
    section("Parts", uses)
}

fn hosts(book: &Book, part: &Table) -> Markup {
    let hosts = book.pages.iter().map(|page| &page.table).filter(|host| host.parts.iter().any(|it| it.is_same(part)));
    section("Used by", hosts.map(|host| book.link(&host.entry)))
}

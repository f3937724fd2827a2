use std::time::Duration;

use super::{Delay, Row, Timer, Trigger};
use crate::testing::{messages, parsed};

fn row(text: &str) -> Row {
    let (mut table, findings) = parsed(text);
    assert_eq!(messages(&findings), [""; 0]);
    table.rows.remove(0)
}

fn timer(time: &str) -> Timer {
    let Trigger::Timer(timer) = row(&format!("A + after({time}) => B")).trigger else { panic!("{time}") };
    timer
}

#[test]
fn a_row_is_cut_into_its_parts() {
    let row = row("A|B except C + Hit(n)|Fall if n<3 => push D(n,) do *hp-=n raise Ow raise Told(n)");
    let written = &row.written;
    assert_eq!([&written.source, &written.trigger, &written.target], ["A | B except C", "Hit(n) | Fall", "push D(n)"]);
    assert_eq!([row.guard, row.effect.action].map(|code| code.unwrap().text), ["n < 3", "*hp -= n"]);
    assert!(row.effect.raises.iter().map(|raise| &raise.event).eq(["Ow", "Told"].iter()));
}

#[test]
fn the_words_of_a_table_can_be_variables() {
    let row = row("A + Go if raise > except do raise raise Went");
    assert_eq!([row.guard, row.effect.action].map(|code| code.unwrap().text), ["raise > except", "raise"]);
    assert_eq!(row.effect.raises.len(), 1);
}

#[test]
fn parsing_goes_on_after_a_mistake() {
    let (table, findings) = parsed("states A, B; A + => B; A + Go => B B + Go => A");
    assert_eq!(messages(&findings), ["expected an event, found `=>`", "missing `;` after this"]);
    assert!(table.rows.iter().map(|row| &row.written.target).eq(["B", "A"].iter()));
}

#[test]
fn a_time_is_exact() {
    for (time, nanos) in [("1.5s", 1_500_000_000), ("0.1min", 6_000_000_000), ("1_000us", 1_000_000), ("7ns,", 7)] {
        assert!(matches!(timer(time).delay, Delay::Time(it) if it == Duration::from_nanos(nanos)), "{time}");
    }
}

#[test]
fn ticks_is_a_unit_only_after_a_whole_expression() {
    for time in ["n ticks", "ticks ticks", "n as u32 ticks", "N::<2> ticks", "{ n } tick"] {
        assert!(matches!(timer(time).delay, Delay::TicksFrom(_)), "{time}");
    }
    for time in ["ticks", "a.ticks", "2 * ticks", "m::ticks"] {
        assert!(matches!(timer(time).delay, Delay::TimeFrom(_)), "{time}");
    }
}

#[test]
fn a_path_in_a_payload_is_no_field_name() {
    assert_eq!(messages(&parsed("events A(::std::string::String, std::fmt::Error);").1), [""; 0]);
}

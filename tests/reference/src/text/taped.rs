//! A chart as a table that can repeat any run from a tape.

use crate::chart::*;

impl Chart {
    /// For a chart that is [`taped`](Self::taped). It also tells the world each state that it enters.
    pub fn text_for_tapes(&self, extra: &str) -> String {
        let mut text = Self { rows: Vec::new(), ..self.clone() }.text(extra, false);
        text += "* + transition(t) do note_arrivals(w, &mut t.entered());\n";
        for row in &self.rows {
            let Trigger::Timer(Timer { repeats: true, length, .. }) = row.trigger else {
                text += &format!("{};\n", self.row_text(row, false));
                continue;
            };
            for member in self.members(row) {
                let (row, gate) = (
                    Row { source: Source::List(vec![member]), ..row.clone() },
                    format!("w.is_beat({length}, {member}, self.elapsed())"),
                );
                text += &format!("{};\n", self.gated_row_text(&row, Some(gate), false));
            }
        }
        text
    }
}

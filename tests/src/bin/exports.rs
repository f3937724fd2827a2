//! Writes each machine of the gallery in each format into the folder that is its argument, for `tests/browser`.

use fsm_core::table::RowInfo;
use fsm_tests::gallery::{self, Exhibit};

fn main() -> std::io::Result<()> {
    let folder = std::path::PathBuf::from(std::env::args_os().nth(1).expect("usage: exports FOLDER"));
    std::fs::create_dir_all(&folder)?;
    for Exhibit { name, tokens, table } in gallery::all(24) {
        let expected: Vec<String> =
            table.states().map(|it| it.name().to_owned()).chain(table.rows().flat_map(label)).collect();
        let files = [
            ("dot", table.dot().to_string()),
            ("mmd", table.mermaid().to_string()),
            ("md", table.markdown().to_string()),
            ("svg", fsm_compiler::svg(tokens).expect("the gallery has no broken table")),
            ("texts", expected.join("\0")),
        ];
        files
            .iter()
            .try_for_each(|(extension, text)| std::fs::write(folder.join(&name).with_extension(extension), text))?;
    }
    Ok(())
}

/// What every picture must show of a row.
fn label(row: RowInfo) -> Vec<String> {
    let clauses = [("", Some(row.trigger())), ("if", row.guard()), ("try", row.attempt()), ("do", row.action())];
    let clauses = clauses.into_iter().chain(row.raises().map(|event| ("raise", Some(event))));
    clauses.filter_map(|(keyword, text)| Some(format!("{keyword} {}", text?))).collect()
}

//! Writes each sample table in each format into the folder that is its argument, for `tests/browser`.

fn main() -> std::io::Result<()> {
    let folder = std::path::PathBuf::from(std::env::args_os().nth(1).expect("usage: exports FOLDER"));
    std::fs::create_dir_all(&folder)?;
    for (name, text) in fsm_tests::samples::ALL {
        let table = fsm_tests::table_of(text);
        let guards = table.rows().filter(|row| row.target().is_some()).filter_map(|row| row.guard());
        let expected: Vec<&str> = table.states().map(|state| state.name()).chain(guards).collect();
        let files = [
            ("dot", table.dot().to_string()),
            ("mmd", table.mermaid().to_string()),
            ("md", table.markdown().to_string()),
            ("svg", fsm_tests::compiled::svg(text)),
            ("texts", expected.join("\0")),
        ];
        files
            .iter()
            .try_for_each(|(extension, text)| std::fs::write(folder.join(name).with_extension(extension), text))?;
    }
    Ok(())
}

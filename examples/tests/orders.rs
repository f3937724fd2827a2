//! Runs the `orders` example, with a new process for each command.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

fn orders(file: &Path, command: &str) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_orders")).arg(file).args(command.split(' ')).output().unwrap();
    String::from_utf8(if output.status.success() { output.stdout } else { output.stderr }).unwrap().trim().to_owned()
}

#[test]
fn an_order_that_is_not_paid_expires_in_a_later_process() {
    let file = &Path::new(env!("CARGO_TARGET_TMPDIR")).join("orders.db");
    std::fs::write(file, "").unwrap();
    assert_eq!(orders(file, "new 1999 3600"), "order 1 waits for 1999 cents");
    assert_eq!(orders(file, "new 500 0.05"), "order 2 waits for 500 cents");
    std::thread::sleep(Duration::from_millis(60));

    assert_eq!(orders(file, "ship 1 DHL-7"), "the order has not been paid");
    assert_eq!(orders(file, "pay 1 stolen"), "the card was declined");
    assert_eq!(orders(file, "pay 1 visa"), "order 1 has been paid, 1999 cents by visa");
    assert_eq!(orders(file, "pay 2 visa"), "`Expired` rejected `Pay`: the machine has finished");
    assert_eq!(orders(file, "pay 3 visa"), "there is no order 3");
    orders(file, "ship 1 DHL-7");
    assert_eq!(orders(file, "list"), "order 1 is on its way as DHL-7\norder 2 has expired");

    let db = rusqlite::Connection::open(file).unwrap();
    let log = "SELECT group_concat(order_id || ' ' || state, ', ') FROM log";
    let log: String = db.query_row(log, [], |row| row.get(0)).unwrap();
    assert_eq!(log, "1 Unpaid, 2 Unpaid, 2 Expired, 1 Paid, 1 Shipped");
}

//! Orders in SQLite, one row each. Every command is a process of its own, and first expires what has come due.
//!
//! `cargo run --bin orders --features sqlite -- shop.db new 1999 10`, then `pay 1 visa`, `ship 1 DHL-7` or `list`.

fsm_core::fsm! {
    /// An order that expires unless it is paid in time.
    #[fsm(status)]
    machine Order(id: i64, db: &Connection);
    error Box<dyn Error>;
    events Pay(String), #[fsm(exhaustive)] Ship(String);
    states {
        Open(cents: u32) { Unpaid(patience: Duration), Paid(card: String) },
        final Shipped(cents: u32, tracking: String),
        final Expired,
    }

    never Shipped before Paid;
    never Expired after Paid;
    /// Every order can end.
    can reach Shipped | Expired;

    Unpaid + Pay(card) try charge(db, id, *cents, &card)? => Paid(card);
    Unpaid + after(*patience) => Expired;
    Paid + Ship(tracking) => Shipped(cents, tracking);
    Unpaid + Ship => reject("the order has not been paid");
    * + transition(t) do db.execute("INSERT INTO log VALUES (?, ?, ?)", (id, t.trigger(), t.to().name()))?;
}

use std::error::Error;
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use rusqlite::{Connection, OptionalExtension, Row};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: orders FILE new CENTS SECONDS | pay ID CARD | ship ID TRACKING | list";

/// Times are in milliseconds. `due_at` lets a query find the orders that need a tick, without loading the others.
const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS orders (
        id INTEGER PRIMARY KEY, state TEXT NOT NULL, cents INTEGER, patience INTEGER, card TEXT, tracking TEXT,
        elapsed INTEGER NOT NULL, stored_at INTEGER NOT NULL, due_at INTEGER
    );
    CREATE TABLE IF NOT EXISTS charges (order_id INTEGER NOT NULL, cents INTEGER NOT NULL, card TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS log (order_id INTEGER NOT NULL, cause TEXT, state TEXT NOT NULL);";

fn charge(db: &Connection, id: i64, cents: u32, card: &str) -> Result<()> {
    if card == "stolen" {
        return Err("the card was declined".into());
    }
    db.execute("INSERT INTO charges VALUES (?, ?, ?)", (id, cents, card))?;
    Ok(())
}

fn millis(time: Duration) -> i64 {
    time.as_millis().try_into().unwrap_or(i64::MAX)
}

/// A clock that was set back counts as standing still.
fn duration(millis: i64) -> Duration {
    Duration::from_millis(millis.try_into().unwrap_or(0))
}

fn store(db: &Connection, id: i64, order: &Order, now: i64) -> Result<()> {
    let data = order.state_data();
    let due_at = order.time_to_next_timer().map(|time| now.saturating_add(millis(time)));
    let (state, patience, elapsed) =
        (order.state().name(), data.patience.copied().map(millis), millis(order.elapsed()));
    let columns = (id, state, data.cents, patience, data.card, data.tracking, elapsed, now, due_at);
    db.execute("REPLACE INTO orders VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", columns)?;
    Ok(())
}

fn status(row: &Row) -> Result<OrderStatus> {
    Ok(match row.get::<_, String>("state")?.parse()? {
        OrderState::Unpaid => {
            OrderStatus::Unpaid { cents: row.get("cents")?, patience: duration(row.get("patience")?) }
        }
        OrderState::Paid => OrderStatus::Paid { cents: row.get("cents")?, card: row.get("card")? },
        OrderState::Shipped => OrderStatus::Shipped { cents: row.get("cents")?, tracking: row.get("tracking")? },
        OrderState::Expired => OrderStatus::Expired,
    })
}

/// The order as it was stored, and then with the time since.
fn load(db: &Connection, id: i64, now: i64) -> Result<Order> {
    let read = |row: &Row| Ok((status(row), row.get("elapsed")?, row.get::<_, i64>("stored_at")?));
    let row = db.query_row("SELECT * FROM orders WHERE id = ?", [id], read).optional()?;
    let (status, elapsed, stored_at) = row.ok_or_else(|| format!("there is no order {id}"))?;
    let mut order = Order::from_status(status?, duration(elapsed)).map_err(|_| "no order rests in that state")?;
    order.tick(duration(now - stored_at), id, db)?;
    Ok(order)
}

fn ids(db: &Connection, query: &str, parameters: impl rusqlite::Params) -> Result<Vec<i64>> {
    Ok(db.prepare(query)?.query_map(parameters, |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
}

fn describe(order: &Order) -> String {
    match order.status() {
        OrderStatusRef::Unpaid { cents, .. } => format!("waits for {cents} cents"),
        OrderStatusRef::Paid { cents, card } => format!("has been paid, {cents} cents by {card}"),
        OrderStatusRef::Shipped { tracking, .. } => format!("is on its way as {tracking}"),
        OrderStatusRef::Expired => "has expired".to_owned(),
    }
}

/// Returns the orders to show.
fn obey(db: &Connection, command: &[&str], now: i64) -> Result<Vec<i64>> {
    let (id, event) = match *command {
        ["list"] => return ids(db, "SELECT id FROM orders ORDER BY id", []),
        ["new", cents, seconds] => {
            let id = db.query_row("SELECT coalesce(max(id), 0) + 1 FROM orders", [], |row| row.get(0))?;
            let order = Order::new(cents.parse()?, Duration::try_from_secs_f64(seconds.parse()?)?, id, db)?;
            return store(db, id, &order, now).map(|()| vec![id]);
        }
        ["pay", id, card] => (id.parse()?, OrderEvent::Pay(card.to_owned())),
        ["ship", id, tracking] => (id.parse()?, OrderEvent::Ship(tracking.to_owned())),
        _ => return Err(USAGE.into()),
    };
    let mut order = load(db, id, now)?;
    order.try_handle(event, id, db)??;
    store(db, id, &order, now).map(|()| vec![id])
}

fn run(arguments: &[&str]) -> Result<()> {
    let (file, command) = arguments.split_first().ok_or(USAGE)?;
    let (mut db, now) = (Connection::open(file)?, millis(SystemTime::UNIX_EPOCH.elapsed()?));
    db.execute_batch(SCHEMA)?;

    // An error can come after the machine has moved. The transaction then undoes all that its rows wrote.
    let sweep = db.transaction()?;
    for id in ids(&sweep, "SELECT id FROM orders WHERE due_at <= ?", [now])? {
        store(&sweep, id, &load(&sweep, id, now)?, now)?;
    }
    sweep.commit()?;

    let change = db.transaction()?;
    for id in obey(&change, command, now)? {
        println!("order {id} {}", describe(&load(&change, id, now)?));
    }
    Ok(change.commit()?)
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let result = run(&Vec::from_iter(arguments.iter().map(String::as_str)));
    result.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

//! What a benchmark found, as Markdown for people or JSON for programs.

use std::fmt;

use serde_json::{Map, Value};

#[derive(Default)]
pub struct Report {
    tables: Vec<Table>,
    figures: Vec<Cell>,
}

struct Table {
    title: String,
    rows: Vec<Row>,
}

struct Row {
    name: String,
    cells: Vec<Cell>,
}

/// A number or a word, under the name of its column.
pub struct Cell {
    name: String,
    value: Value,
}

pub fn cell(name: impl ToString, value: impl Into<Value>) -> Cell {
    Cell { name: name.to_string(), value: value.into() }
}

impl Report {
    /// Adds a row to the table with this title. Each row of a table has the same columns.
    pub fn row(&mut self, title: &str, name: impl ToString, cells: impl IntoIterator<Item = Cell>) {
        let row = Row { name: name.to_string(), cells: cells.into_iter().collect() };
        match self.tables.iter_mut().find(|table| table.title == title) {
            Some(table) => table.rows.push(row),
            None => self.tables.push(Table { title: title.into(), rows: vec![row] }),
        }
    }

    /// Adds a figure that stands alone. Its name ends with its unit, as `sweep_ms` does.
    pub fn figure(&mut self, name: impl ToString, value: impl Into<Value>) {
        self.figures.push(cell(name, value));
    }

    /// The figures by name, and `tables` by title, row and column.
    pub fn to_json(&self) -> Value {
        let object = |cells: &[Cell]| -> Map<_, _> {
            cells.iter().map(|cell| (cell.name.clone(), cell.value.clone())).collect()
        };
        let rows = |table: &Table| -> Value {
            table.rows.iter().map(|row| (row.name.as_str(), object(&row.cells))).collect()
        };
        let mut all = object(&self.figures);
        all.insert(
            "tables".into(),
            self.tables.iter().map(|table| (table.title.as_str(), rows(table))).collect(),
        );
        all.into()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.value, self.value.as_f64().filter(|_| self.value.is_f64())) {
            // Three significant digits, and no more than three decimals.
            (_, Some(number)) => {
                write!(f, "{number:.*}", (2.0 - number.abs().log10().floor()).clamp(0.0, 3.0) as usize)
            }
            (Value::String(text), _) => f.write_str(text),
            (Value::Null, _) => f.write_str("not measured"),
            (other, _) => write!(f, "{other}"),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Table { title, rows } in &self.tables {
            let columns: String = rows[0].cells.iter().map(|cell| format!(" {} |", cell.name)).collect();
            writeln!(f, "| {title} |{columns}\n|---|{}", "---|".repeat(rows[0].cells.len()))?;
            for Row { name, cells } in rows {
                writeln!(
                    f,
                    "| {name} |{}",
                    cells.iter().map(|cell| format!(" {cell} |")).collect::<String>()
                )?;
            }
            writeln!(f)?;
        }
        self.figures.iter().try_for_each(|figure| writeln!(f, "- {}: {figure}", figure.name))
    }
}

/// The least, the median and the greatest.
pub fn spread(values: impl Iterator<Item = f64>) -> [Cell; 3] {
    let values: Vec<f64> = values.collect();
    [("least", 0.0), ("median", 0.5), ("greatest", 1.0)]
        .map(|(name, share)| cell(name, quantile(&values, share)))
}

/// The value that `share` of the others, from 0 to 1, lie below.
pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

//! The files in `sheets/` are made up. LibreOffice wrote the three named `payments` from one workbook.

use mynah_formats::{Cell, CellKind, Line, Row, Sheet, to_utf8, write_csv, write_xlsx};

const EXAMPLES: [(&str, &str); 7] = [
    ("name", "Acme"),
    ("amount", "12.50"),
    ("discount", "10%"),
    ("hours", "7:30"),
    ("postcode", "10115"),
    ("due", "31/12/2026"),
    ("note", "none"),
];

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/sheets/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn payments(bytes: &[u8]) -> Result<Sheet, String> {
    Sheet::read(bytes, &EXAMPLES.map(|(name, _)| name)).map_err(|error| error.to_string())
}

/// Each row as a batch would take it, with `!` for a cell or a row that is refused.
fn rows_of(sheet: &Sheet) -> Vec<String> {
    let totals = sheet.totals(sheet.headings().count());
    let row = |row: Row| {
        let value =
            |(name, example)| Some(row.cell(sheet.column(name).unwrap()?).value_like(example).unwrap_or("!".into()));
        let values: Vec<_> =
            EXAMPLES.into_iter().filter_map(value).map(|text| mynah_model::shorten(&text, 20)).collect();
        if totals.contains(&row.number) { "!".into() } else { values.join("|") }
    };
    sheet.records().map(row).collect()
}

fn copy_of(sheet: &Sheet) -> impl Iterator<Item = Line<'_>> {
    sheet.rows().map(|row| Line { number: row.number, row: Some(row), width: row.width(), added: Vec::new() })
}

fn values(bytes: &[u8]) -> Result<Vec<(usize, String, String)>, String> {
    let sheet = Sheet::read(bytes, &["city", "post_code"]).map_err(|error| error.to_string())?;
    let column = |name| sheet.column(name).map(Option::unwrap).map_err(|error| error.to_string());
    let (city, code) = (column("city")?, column("post_code")?);
    Ok(sheet
        .records()
        .map(|row| (row.number, row.cell(city).value_like("").unwrap(), row.cell(code).value_like("").unwrap()))
        .collect())
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    let utf16 =
        |text: &str| [0xff, 0xfe].into_iter().chain(text.encode_utf16().flat_map(u16::to_le_bytes)).collect::<Vec<_>>();
    for (bytes, number) in [
        ("city,post_code\nMünchen,01234\n".as_bytes().to_vec(), 2),
        ("\u{feff}CITY ;Post Code\r\n München ;01234".into(), 2),
        (b"city;post code\r\nM\xfcnchen;01234\r\n".into(), 2),
        (utf16("post_code\tcity\r\n01234\tMünchen\r\n"), 2),
        ("Cities, May\n\ncity,post_code\n,\n\n\"München\",01234\ncity,post_code\n\n".into(), 6),
        ("city, post_code\r\n\r\n \"München\" , \"01234\"\r\n".into(), 3),
        ("sep=;\rcity;post_code\rMünchen;01234".into(), 3),
    ] {
        assert_eq!(
            values(&bytes),
            Ok(vec![(number, "München".into(), "01234".into())]),
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_sheet_that_cannot_be_trusted_is_refused_with_the_cause() {
    for (text, cause) in [
        ("town,zip\na,1", "Its first row has “town”, “zip”"),
        ("city,post_code,City\na,1,b", "“city” and “City”"),
        ("city,post_code\n\"a,1\nb,2\n", "quotation mark in row 2"),
        ("", "has nothing"),
        ("PK\x03\x04broken", "cannot be read"),
    ] {
        let error = values(text.as_bytes()).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_sheet_gives_what_its_program_shows() {
    for (name, rows) in [
        ("filtered.xlsx", "Globex|20"),
        ("hidden-sheet-wins.xlsx", "Acme|10; Globex|20; Initech|30"),
        ("percent.xlsx", "Acme|15%"),
        ("duration.xlsx", "Acme|26:30; Globex|24:00; Initech|7:30"),
        ("currency-rounded.xlsx", "Acme|33.33; Globex|23.99"),
        ("uncached-formula.xlsx", "Acme|!"),
        ("postcode.xlsx", "Acme|01067"),
        ("date.ods", "Acme|04/03/2026"),
        ("total-row.xlsx", "Acme|10; Globex|20; Initech|30; !"),
        ("total-row.csv", "Acme|10; Globex|20; !"),
        ("error-cell.csv", "Acme|!; Globex|!"),
        ("excel-text-guard.csv", "Acme|01067"),
        ("space-before-quote.csv", "Acme|12"),
    ] {
        assert_eq!(rows_of(&payments(&file(name)).unwrap()).join("; "), rows, "{name}");
    }
    assert!(payments(&file("html-as.xls")).unwrap_err().contains("web page"));
}

#[test]
fn xlsx_xls_and_ods_agree_and_so_does_the_copy_of_each() {
    let shown = [
        "Acme|33.33|15%|26:30|01067|04/03/2026|a & b",
        "Acme|-1234.50|12.5%|19:05|80331|31/12/2026 14:30|two lines é名é名é名é名é…",
        "Globex|0|||||INV-0042",
        "Initech|!|||||true",
    ];
    for name in ["payments.xlsx", "payments.xls", "payments.ods"] {
        let sheet = payments(&file(name)).unwrap();
        // LibreOffice keeps a yes or a no as a number with a format.
        let rows = |sheet| rows_of(sheet).iter().map(|row| row.replace("TRUE", "true")).collect::<Vec<_>>();
        assert_eq!((rows(&sheet), sheet.hidden_records()), (shown.map(String::from).into(), 1), "{name}");
        assert_eq!(sheet.records().nth(1).unwrap().text(6).chars().count(), 6011, "{name}");
        for count in [1, usize::MAX] {
            let copy = payments(&write_xlsx(copy_of(&sheet), count).unwrap()).unwrap();
            assert_eq!((rows_of(&copy), copy.hidden_records()), (rows_of(&sheet), 1), "the copy of {name}");
        }
    }
}

#[test]
fn a_guessed_encoding_is_named_and_a_given_one_is_used() {
    for (name, row) in [("cp1252-pound.csv", "£12"), ("cp1252-helene.csv", "Hélène")] {
        assert!(payments(&file(name)).unwrap().guessed_encoding.is_some());
        let sheet = payments(&to_utf8(file(name), Some("windows-1252")).unwrap()).unwrap();
        assert!(sheet.guessed_encoding.is_none() && rows_of(&sheet)[0].contains(row), "{name}");
        assert!(to_utf8(file(name), Some("utf-8")).is_err() && to_utf8(file(name), Some("western")).is_err());
    }
}

#[test]
fn dates_times_and_numbers_are_written_as_the_plan_writes_them() {
    let cell = |kind, text, number| Cell { text, kind, number, format: "" };
    let (day, evening) = (cell(CellKind::Date, "4-Mar-31", 47_911.0), cell(CellKind::Time, "19:05:00", 0.795));
    for (cell, example, written) in [
        (day, "", Some("2031-03-04")),
        (day, "1/25/30", Some("3/4/31")),
        (day, "01.02.2030", Some("04.03.2031")),
        (day, "Feb 5, 2030", Some("Mar 4, 2031")),
        (day, "01/02/2030", None),
        (cell(CellKind::Date, "4.3.2031 7:30", 47_911.312_5), "2030-01-25T14:00", Some("2031-03-04T07:30")),
        (cell(CellKind::Date, "March 2031", 47_911.0), "May 2030", Some("March 2031")),
        (evening, "9:30 AM", Some("7:05 PM")),
        (cell(CellKind::Time, "7:05 AM", 0.295), "14:30", Some("07:05")),
        (cell(CellKind::Number, "1.234,50 €", 1234.499), "7", Some("1234.50")),
        (cell(CellKind::Number, "£5.00", 5.0), "£12.50", Some("£5.00")),
        (cell(CellKind::Number, "1.23E+10", 12_345_678_901.0), "7", Some("12345678901")),
        (cell(CellKind::Number, "1234", 1234.0), "00815", None),
        (cell(CellKind::Percent, "15%", 0.15), "10", None),
    ] {
        assert_eq!(cell.value_like(example).ok().as_deref(), written, "{} like {example}", cell.text);
    }
}

#[test]
fn a_total_is_known_by_two_signs() {
    for (text, rows) in [
        ("name,amount\nTotal,30\nAcme,10\nBorel,20\nCato,60", "Total|30; Acme|10; Borel|20; Cato|60"),
        ("name,amount\nAcme,1\nAcme,2\nAcme Total,3\nBorel,4", "Acme|1; Acme|2; !; Borel|4"),
        ("name,note,amount\nAcme,a,1.5\nBorel,b,2\nYhteensä,,3.5", "Acme|1.5|a; Borel|2|b; !"),
    ] {
        assert_eq!(rows_of(&payments(text.as_bytes()).unwrap()).join("; "), rows);
    }
}

#[test]
fn a_sheet_is_refused_at_its_limits_exactly() {
    let problem = |text: String| payments(text.as_bytes()).err().unwrap_or_default();
    let rows = |count| problem("title\nname\n".to_owned() + &"a\n".repeat(count));
    let columns = |count: usize| problem("name".to_owned() + &",a".repeat(count - 1));
    assert_eq!((rows(100_000), columns(1000)), Default::default());
    assert!(rows(100_001).contains("100,000 rows") && columns(1001).contains("1,000 columns"));
    let far = [
        Line::of_texts(1, vec!["name".into()]),
        Line { number: 100_000, row: None, width: 999, added: vec!["x".into()] },
    ];
    let sheet = payments(&write_xlsx(far.into_iter(), 2).unwrap()).unwrap();
    assert_eq!(sheet.records().map(|row| (row.number, row.width())).collect::<Vec<_>>(), [(100_000, 1000)]);
}

#[test]
fn a_damaged_workbook_gives_an_error_and_no_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    for name in ["payments.xls", "payments.xlsx", "payments.ods"] {
        let refused = (0..60).filter(|_| {
            let mut bytes = file(name);
            for _ in 0..20 {
                let at = random.usize(8..bytes.len());
                bytes[at] = random.u8(..);
            }
            payments(&bytes).is_err()
        });
        assert!(refused.count() > 0, "{name}");
    }
}

#[test]
fn text_is_never_written_as_a_formula_and_reads_back_whole() {
    let texts = ["=1+1", "+351 21", "-2+3", "@sum", "-4.5", "plain"];
    let lines =
        || ["city"].iter().chain(&texts).zip(1..).map(|(text, number)| Line::of_texts(number, vec![text.to_string()]));
    let csv = write_csv(lines(), b',').unwrap();
    assert_eq!(
        String::from_utf8_lossy(&csv),
        "\u{feff}city\r\n'=1+1\r\n'+351 21\r\n'-2+3\r\n'@sum\r\n-4.5\r\nplain\r\n"
    );
    for bytes in [csv, write_xlsx(lines(), 7).unwrap()] {
        let sheet = Sheet::read(&bytes, &["city"]).unwrap();
        assert_eq!(sheet.records().map(|row| row.cell(0).value_like("").unwrap()).collect::<Vec<_>>(), texts);
    }
}

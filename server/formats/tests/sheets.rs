use mynah_formats::{Cell, CellKind, Sheet, write_csv, write_xlsx};
use mynah_model::date::Date;

fn values(bytes: &[u8]) -> Result<Vec<(usize, String, String)>, String> {
    let sheet = Sheet::read(bytes, &["city", "post_code"]).map_err(|error| error.to_string())?;
    let column = |name| sheet.column(name).map(Option::unwrap).map_err(|error| error.to_string());
    let (city, code) = (column("city")?, column("post_code")?);
    Ok(sheet
        .records()
        .map(|(number, row)| (number, row[city].value_like("").unwrap(), row[code].value_like("").unwrap()))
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
fn a_workbooks_dates_and_numbers_are_written_as_the_plan_writes_them() {
    let date = Cell { text: "x".into(), kind: CellKind::Date(Date { year: 2031, month: 3, day: 4 }) };
    let number = |text: &str| Cell { text: text.into(), kind: CellKind::Number };
    let book = write_xlsx(&[
        vec![],
        vec![Cell::from("City".to_owned())],
        vec![date, number("1234"), number("0.30000000000000004")],
    ])
    .unwrap();
    let sheet = Sheet::read(&book, &["city"]).unwrap();
    let (3, [date, code, sum]) = sheet.records().next().unwrap() else { panic!("{sheet:?}") };
    for (example, written) in [
        ("", "2031-03-04"),
        ("25/12/2030", "04/03/2031"),
        ("1/25/30", "3/4/31"),
        ("01.02.2030", "04.03.2031"),
        ("Feb 5, 2030", "Mar 4, 2031"),
    ] {
        assert_eq!(date.value_like(example).as_deref(), Ok(written));
    }
    assert!(date.value_like("01/02/2030").is_err() && code.value_like("00815").is_err());
    assert_eq!((code.value_like("7").unwrap(), sum.value_like("").unwrap()), ("1234".into(), "0.3".into()));
}

#[test]
fn text_is_never_written_as_a_formula_and_reads_back_whole() {
    let texts = ["=1+1", "+351 21", "-2+3", "@sum", "-4.5", "plain"];
    let rows: Vec<_> = ["city"].iter().chain(&texts).map(|text| vec![Cell::from(text.to_string())]).collect();
    let csv = write_csv(&rows, b',').unwrap();
    assert_eq!(
        String::from_utf8_lossy(&csv),
        "\u{feff}city\r\n'=1+1\r\n'+351 21\r\n'-2+3\r\n'@sum\r\n-4.5\r\nplain\r\n"
    );
    for bytes in [csv, write_xlsx(&rows).unwrap()] {
        let sheet = Sheet::read(&bytes, &["city"]).unwrap();
        assert_eq!(sheet.records().map(|(_, row)| row[0].value_like("").unwrap()).collect::<Vec<_>>(), texts);
    }
}

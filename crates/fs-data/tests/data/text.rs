//! Delimited text, as people save it.

use super::*;

pub const CLEAN: &str = "id,age,sex,TP53,count,class\n\
                         P1,54,female,1.25,1200,tumor\n\
                         P2,61,male,-2.5,,normal\n\
                         P3,47,female,3.75,980,tumor\n\
                         P4,39,male,0.5,45,normal\n";
const CLEAN_READ: &str = "age=54,61,47,39 sex='female','male','female','male' TP53=1.25,-2.5,3.75,0.5 \
                          count=1200,?,980,45 -> tumor,normal,tumor,normal";

#[test]
fn every_way_of_saving_a_table_gives_the_same_data() {
    let with = |from: &str, to: &str| CLEAN.replace(from, to);
    let under_header = |row: &str| CLEAN.replacen('\n', &format!("\n{row}\n"), 1);
    let quoted: String = CLEAN.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect();
    let indexed: String = CLEAN
        .lines()
        .zip(["", "0", "1", "2", "3"])
        .map(|(line, index)| format!("{index},{line}\n"))
        .collect();
    let variants = [
        CLEAN.to_owned(),
        with("\n", "\r\n"),
        with("\n", "\r"),
        with("\n", "\n\n"),
        with("\n", ",\n"),
        with("\n", ",\n").replacen(",\n", "\n", 1),
        with(",", "\t"),
        with(",", "|"),
        with(",", " , "),
        with(",,", ",NA,").replace(',', "   "),
        with(",", ";").replace('.', ","),
        with(",", ";").replace('.', ",").replace("1200", "1.200"),
        with("1200", "\"1,200\""),
        with("1200", "1\u{a0}200"),
        with("-2.5", "\u{2212}2.5"),
        with(",,", ",#N/A,"),
        with(",,", ",?,"),
        with(",,", ",-,"),
        with("id,", ""),
        with("id,", ","),
        with("980,tumor", "980, Tumor "),
        with("47,female", "47,FEMALE"),
        with("P3", "# checked, twice\nP3"),
        under_header(",years,,log2,reads,"),
        quoted,
        indexed,
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}{CLEAN}"),
        format!("sep=;\n{}", with(",", ";")),
        format!("Our study, 2024\n\n# exported by a script\n{CLEAN}"),
        format!("Our study,,,,,\nExported by,Ann,,,,\n,,,,,\n{CLEAN},,,,,\n"),
        format!(",clinical,clinical,genes,genes,outcome\n{CLEAN}"),
        format!("{CLEAN}Total,201,,3,2225,\nSource: our own records\n"),
    ];
    for variant in variants {
        let data = read_bytes("in", variant.as_bytes(), &ReadOptions::default())
            .unwrap_or_else(|error| panic!("{error}\n{variant}"))
            .data;
        assert_eq!(describe(&data), CLEAN_READ, "{variant}");
        assert_eq!(data.table().sample_ids(), ["P1", "P2", "P3", "P4"], "{variant}");
    }
}

#[test]
fn encodings_and_compression_do_not_matter() {
    let text = "µg,région,class\n1.5,a,x\n2,a,y\n";
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
    let (first, second) = text.as_bytes().split_at(20);
    for bytes in [
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        text.chars().map(|c| c as u8).collect(),
        text.replace('é', "e\u{301}").into_bytes(),
        [gzip(first), gzip(second)].concat(),
    ] {
        assert_eq!(describe(&reading(bytes).data), "µg=1.5,2 région='a','a' -> x,y");
    }
}

#[test]
fn a_bad_cell_or_row_is_named_with_its_line_and_remedy() {
    let with = |from: &str, to: &str| refusal(CLEAN.replace(from, to));
    assert_mentions(&with("3.75", "failed"), &["in, line 4", "`TP53`", "`failed`", "--missing"]);
    assert_mentions(&with("3.75", "-Inf"), &["line 4", "`TP53`", "infinite", "help:"]);
    assert_mentions(&with("3.75", "1e300"), &["line 4", "`TP53`", "out of range"]);
    assert_mentions(&with("3.75,", ""), &["line 4", "5 fields", "column 6", "help:"]);
    assert_mentions(&with("3.75", "3,75"), &["line 4", "7 fields", "help:"]);
    assert_mentions(&with("47,female", "47,\"female"), &["line 4", "quote"]);
    assert_mentions(&with(",female", ",\"female"), &["line 2", "quote"]);
    assert_mentions(&refusal(&CLEAN[..CLEAN.len() - 3]), &["line 5", "truncated"]);
    assert_mentions(&refusal(&gzip(CLEAN.as_bytes())[..60]), &["truncated"]);
    assert_mentions(&refusal(""), &["empty"]);
    assert_mentions(&refusal("a,b,class\n"), &["no rows"]);
}

#[test]
fn an_ambiguous_number_is_refused_until_the_mark_is_named() {
    let text = "a\tclass\n1,234\tx\n5,678\ty\n";
    assert_mentions(&refusal(text), &["line 2", "`1,234`", "--decimal"]);
    assert_mentions(&refusal("a;class\n1.200;x\n980;y\n"), &["line 2", "`1.200`", "--decimal"]);
    for (mark, expected) in [(',', "a=1.234,5.678 -> x,y"), ('.', "a=1234,5678 -> x,y")] {
        let options = ReadOptions { decimal: Some(mark), ..ReadOptions::default() };
        assert_eq!(describe(&reading_with(text, &options).data), expected);
    }
}

#[test]
fn a_first_row_of_numbers_is_data_unless_they_are_names() {
    let uci = reading("842302,M,17.99,3\n8510426,B,13.54,1\n84300903,M,19.69,2\n857010,B,9.5,7\n");
    assert_eq!(describe(&uci.data), "3=17.99,13.54,19.69,9.5 4=3,1,2,7 -> M,B,M,B");
    assert_eq!(names(&reading("7157,672,class\n1.5,2,a\n3.5,4,b\n").data), ["7157", "672"]);
}

#[test]
fn line_breaks_in_quotes_survive_wherever_a_batch_ends() {
    let rows: String = (0..60_000)
        .map(|row| format!("{}.5,\"one\r\n\"\"two\"\"\n{}\",c{}\r\n", row % 97, row % 3, row % 2))
        .collect();
    let data = reading(format!("a,note,class\r\n{rows}")).data;
    assert!(data.table().column(0).iter().copied().eq((0..60_000).map(|row| f64::from(row % 97) + 0.5)));
    assert!(data.table().column(1).iter().copied().eq((0..60_000).map(|row| f64::from(row % 3))));
    assert_mentions(&refusal(format!("a,note,class\r\n{rows}1\r\n")), &["line 180002"]);
}

#[test]
fn plain_and_awkward_fields_may_follow_each_other_anywhere_in_a_long_table() {
    use rand::seq::IndexedRandom;

    let long = "w".repeat(3000);
    let numbers = ["7", "-0", "-12.5", ".5", "1e-3", "0.12345678901234567", "12345678.123456", "+3", ""];
    let words =
        ["a", "b b", "c, c", "d\"d", "e\ne", "'f'", "1-2", "aaaaaaaXaaaaaaa", "aaaaaaaYaaaaaaa", &long, ""];
    let mut rng = fs_core::Seed(1).stream();
    let mut pick =
        |texts: &[&str]| (0..2000).map(|_| (*texts.choose(&mut rng).unwrap()).to_owned()).collect();
    let columns: [Vec<String>; 4] = [pick(&["x", "y"]), pick(&numbers), pick(&words), pick(&numbers)];
    for style in [csv::QuoteStyle::Necessary, csv::QuoteStyle::Always, csv::QuoteStyle::NonNumeric] {
        let mut writer = csv::WriterBuilder::new().quote_style(style).from_writer(Vec::new());
        writer.write_record(["class", "p", "q", "r"]).unwrap();
        (0..2000).for_each(|row| writer.write_record(columns.iter().map(|column| &column[row])).unwrap());
        let data = reading(writer.into_inner().unwrap()).data;

        for (index, written) in columns[1..].iter().enumerate() {
            let levels = &data.table().features()[index].levels;
            for (&value, text) in data.table().column(index).iter().zip(written) {
                match text.parse::<f64>() {
                    Ok(number) => assert_eq!(value.to_bits(), number.to_bits(), "{text}"),
                    Err(_) if text.is_empty() => assert!(value.is_nan()),
                    Err(_) => assert_eq!(&levels[value as usize], text),
                }
            }
        }
    }
}

#[test]
fn the_checksum_is_that_of_the_stored_bytes() {
    assert_eq!(fs_data::checksum(b"abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    let stored = gzip(CLEAN.as_bytes());
    assert_eq!(reading(&stored).checksum, fs_data::checksum(&stored));
}

#[test]
fn a_small_file_cannot_claim_a_huge_table() {
    assert_mentions(&refusal("1 1:2\n0 4000000000:1\n"), &["line 2", "too large"]);
    assert_mentions(&refusal("1 1900000:2\n".repeat(100)), &["too large"]);
    assert_mentions(&refusal(gzip(&vec![b'a'; 1 << 20]).repeat(200)), &["too large"]);
}

#[test]
fn a_file_of_only_a_comment_and_blank_lines_is_refused() {
    for text in ["#\r\r\r ", "#\n\n\n \n", "# note\n\n\n\n"] {
        assert_mentions(&refusal(text), &["no "]);
    }
}

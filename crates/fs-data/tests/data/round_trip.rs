//! Random tables, written in each format that we parse ourselves, come back exactly.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Columns of numbers, with NaN for a gap; the first row has none, and no zeros. Classes alternate.
#[derive(Clone, Debug)]
struct Example {
    names: Vec<String>,
    columns: Vec<Vec<f64>>,
}

fn examples() -> impl Strategy<Value = Example> {
    let value = || prop_oneof![4 => -1e9..1e9, 2 => -1e-3..1e-3, 1 => Just(0.0), 1 => Just(f64::NAN)];
    (2..6_usize, 3..40_usize).prop_flat_map(move |(width, height)| {
        (vec("[a-zé ,;'\"%]{0,4}", width), vec(vec(value(), height), width)).prop_map(
            |(stems, mut columns)| {
                columns.iter_mut().for_each(|column| column[0] = 0.5);
                Example {
                    names: stems.iter().enumerate().map(|(index, stem)| format!("g{stem}{index}")).collect(),
                    columns,
                }
            },
        )
    })
}

impl Example {
    fn rows(&self) -> std::ops::Range<usize> {
        0..self.columns[0].len()
    }

    fn class(row: usize) -> &'static str {
        ["ill", "well"][row % 2]
    }

    fn for_rows(&self, text: impl Fn(usize) -> String, separator: &str) -> String {
        self.rows().map(text).collect::<Vec<_>>().join(separator)
    }

    /// A row's values, each with its column.
    fn row(&self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        self.columns.iter().map(move |column| column[row]).enumerate()
    }

    /// A tab-separated line for each feature: its quoted name, `between`, and its values.
    fn in_rows(&self, between: &str) -> String {
        let line = |(name, column): (&String, &Vec<f64>)| {
            format!(
                "\"{}\"\t{between}{}\n",
                name.replace('"', "\"\""),
                self.for_rows(|row| text(column[row], "NA"), "\t")
            )
        };
        self.names.iter().zip(&self.columns).map(line).collect()
    }

    fn arff(&self, row: impl Fn(usize) -> String) -> String {
        let declare = |name: &String| format!("@attribute '{}' numeric\n", name.replace('\'', "\\'"));
        let declarations: String = self.names.iter().map(declare).collect();
        format!("@relation r\n{declarations}@attribute c {{ill,well}}\n@data\n{}\n", self.for_rows(row, "\n"))
    }

    fn assert_is(&self, data: &Dataset) {
        let bits = |column: &[f64]| {
            column.iter().map(|value| (!value.is_nan()).then(|| value.to_bits())).collect::<Vec<_>>()
        };
        assert_eq!(names(data), self.names);
        assert!(
            self.columns
                .iter()
                .enumerate()
                .all(|(index, column)| bits(column) == bits(data.table().column(index)))
        );
        assert!(classes(data).into_iter().eq(self.rows().map(Self::class)));
    }
}

fn text(value: f64, gap: &str) -> String {
    if value.is_nan() { gap.to_owned() } else { value.to_string() }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_the_csv_crate_writes_comes_back(example in examples(), separator in 0..3_usize, quotes_all: bool, uses_crlf: bool) {
        let separator = b",;\t"[separator];
        let mut writer = csv::WriterBuilder::new()
            .delimiter(separator)
            .quote_style(if quotes_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary })
            .terminator(if uses_crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') })
            .from_writer(Vec::new());
        writer.write_record(example.names.iter().map(String::as_str).chain(["class"])).unwrap();
        for row in example.rows() {
            let cells = example.row(row).map(|(_, value)| text(value, "").replace('.', if separator == b';' { "," } else { "." }));
            writer.write_record(cells.chain([Example::class(row).to_owned()])).unwrap();
        }
        example.assert_is(&reading(writer.into_inner().unwrap()).data);
    }

    #[test]
    fn dense_and_sparse_arff_come_back(example in examples()) {
        let dense = |row| example.row(row).map(|(_, value)| text(value, "?") + ",").collect::<String>() + Example::class(row);
        example.assert_is(&reading(example.arff(dense)).data);
        let sparse = |row| {
            let listed = example.row(row).filter(|&(_, value)| value != 0.0);
            let entries: String = listed.map(|(column, value)| format!("{column} {}, ", text(value, "?"))).collect();
            format!("{{{entries}{} {}}}", example.names.len(), Example::class(row))
        };
        example.assert_is(&reading(example.arff(sparse)).data);
    }

    #[test]
    fn libsvm_comes_back(mut example in examples()) {
        example.names = (1..=example.names.len()).map(|index| index.to_string()).collect();
        let line = |row| {
            let listed = example.row(row).filter(|&(_, value)| value != 0.0);
            listed.fold(Example::class(row).to_owned(), |line, (column, value)| format!("{line} {}:{value}", column + 1))
        };
        example.assert_is(&reading(example.for_rows(line, "\n")).data);
    }

    #[test]
    fn a_series_matrix_comes_back(example in examples()) {
        let states = example.for_rows(|row| format!("\"state: {}\"", Example::class(row)), "\t");
        let (ids, values) = (example.for_rows(|row| format!("GSM{row}"), "\t"), example.in_rows(""));
        let text = format!("!Sample_characteristics_ch1\t{states}\n!series_matrix_table_begin\nID_REF\t{ids}\n{values}!series_matrix_table_end\n");
        example.assert_is(&reading(text).data);
    }

    #[test]
    fn gct_with_cls_comes_back(example in examples()) {
        let (width, height, ids) = (example.names.len(), example.rows().len(), example.for_rows(|row| format!("S{row}"), "\t"));
        let gct = format!("#1.2\n{width}\t{height}\nName\tDescription\t{ids}\n{}", example.in_rows("na\t"));
        let cls = file(format!("{height} 2 1\n# ill well\n{}\n", example.for_rows(|row| (row % 2).to_string(), " ")));
        example.assert_is(&reading_with(gct, &ReadOptions { labels: Some(cls.to_path_buf()), ..ReadOptions::default() }).data);
    }

    #[cfg(feature = "mat")]
    #[test]
    fn a_matlab_file_comes_back(example in examples(), is_big_endian: bool) {
        prop_assume!(example.rows().len() != example.names.len(), "a square matrix does not show its sides");
        let ordered = |bytes: &[u8]| if is_big_endian { bytes.iter().rev().copied().collect() } else { bytes.to_vec() };
        let integers = |values: &[usize]| values.iter().flat_map(|&value| ordered(&(value as u32).to_le_bytes())).collect::<Vec<u8>>();
        let element = |kind, bytes: &[u8]| [&integers(&[kind, bytes.len()]), bytes, &vec![0; bytes.len().wrapping_neg() % 8]].concat();
        let array = |class, shape: [usize; 2], name: &str, contents| {
            element(14, &[element(6, &integers(&[class, 0])), element(5, &integers(&shape)), element(1, name.as_bytes()), contents].concat())
        };
        let string = |text: &str| array(4, [1, text.chars().count()], "", element(16, text.as_bytes()));
        let cells = |name, texts: Vec<&str>| array(1, [texts.len(), 1], name, texts.into_iter().flat_map(string).collect());
        let values: Vec<u8> = example.columns.iter().flatten().flat_map(|value| ordered(&value.to_le_bytes())).collect();
        let file = [
            format!("{:126}{}", "MATLAB 5.0 MAT-file", if is_big_endian { "MI" } else { "IM" }).into_bytes(),
            array(6, [example.rows().len(), example.names.len()], "X", element(9, &values)),
            cells("genes", example.names.iter().map(String::as_str).collect()),
            cells("Y", example.rows().map(Example::class).collect()),
        ];
        example.assert_is(&reading(file.concat()).data);
    }

    #[cfg(feature = "r")]
    #[test]
    fn an_r_data_frame_comes_back(example in examples()) {
        let integers = |values: &[usize]| values.iter().flat_map(|&value| (value as u32).to_be_bytes()).collect::<Vec<u8>>();
        let string = |text: &str| [&integers(&[9, text.len()]), text.as_bytes()].concat();
        let strings = |texts: Vec<&str>| [integers(&[16, texts.len()]), texts.into_iter().flat_map(string).collect()].concat();
        let attribute = |name, texts| [integers(&[0x402, 1]), string(name), strings(texts)].concat();
        let mut file = [b"X\n".to_vec(), integers(&[2, 0, 0, 0x313, example.names.len() + 1])].concat();
        for column in &example.columns {
            file.extend(integers(&[14, column.len()]).into_iter().chain(column.iter().flat_map(|value| value.to_be_bytes())));
        }
        file.extend(strings(example.rows().map(Example::class).collect()));
        file.extend(attribute("names", example.names.iter().map(String::as_str).chain(["class"]).collect()));
        file.extend([attribute("class", vec!["data.frame"]), integers(&[254])].concat());
        example.assert_is(&reading(file).data);
    }
}

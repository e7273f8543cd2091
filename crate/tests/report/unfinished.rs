//! Logs that are compressed, or still being written.

use crate::{SAMPLE_JSONL, sample};
use flate2::{Compression, read::GzEncoder};
use std::io::Read;
use streamgauge::GaugeRecord;
use streamgauge::export::jsonl_to_csv;
use streamgauge::report::{Error, LogReader, Options, Run, is_log_name, read_log};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    GzEncoder::new(bytes, Compression::default()).read_to_end(&mut packed).unwrap();
    packed
}

fn read(file: &[u8]) -> Result<(Vec<GaugeRecord>, Option<Error>), Error> {
    let mut reader = LogReader::new(file);
    let records = reader.records().collect::<Result<_, _>>()?;
    Ok((records, reader.warning().cloned()))
}

#[test]
fn a_log_that_is_cut_anywhere_in_its_last_line_gives_the_rest_and_a_warning() {
    let lines: Vec<_> = SAMPLE_JSONL.lines().collect();
    let jsonl = format!("{}\n{}\n", lines[0], lines[3].replace("small", "青😀\\u00e9"));
    for (log, line) in [(jsonl_to_csv(&jsonl), 3), (jsonl, 2)] {
        let last_line = log.trim_end().rfind('\n').unwrap() + 1;
        for cut in last_line + 1..log.len() - 1 {
            let file = &log.as_bytes()[..cut];
            let (records, warning) = read(file).unwrap_or_else(|error| panic!("{error} at {cut}"));
            // A CSV row that lacks only its last cell cannot be told from a whole one.
            if line == 3 && log[..].get(cut..).is_some_and(|rest| rest.starts_with("\"[{")) {
                continue;
            }
            assert_eq!(
                (records.len(), warning.and_then(|warning| warning.line)),
                (1, Some(line)),
                "at {cut}"
            );
            let mut run = Run::new(&Options::default()).unwrap();
            assert!(run.read_unfinished(file).unwrap().is_some() && run.records() == 1);
            assert!(read_log(file).is_err());
        }
    }
}

#[test]
fn a_cut_line_is_passed_over_only_at_the_end() {
    let cut = &SAMPLE_JSONL[..100];
    assert_eq!(read(format!("{SAMPLE_JSONL}{cut}\r\n\n").as_bytes()).unwrap().0, sample());
    assert_eq!(read(format!("{cut}\n{SAMPLE_JSONL}").as_bytes()).unwrap_err().line, Some(1));
    assert_eq!(read(format!("{SAMPLE_JSONL}{{}}").as_bytes()).unwrap_err().line, Some(8));
}

#[test]
fn gzip_is_read_whole_joined_or_cut_short() {
    for log in [SAMPLE_JSONL.to_owned(), jsonl_to_csv(SAMPLE_JSONL)] {
        let packed = gzip(log.as_bytes());
        assert_eq!(read(&packed), Ok((sample(), None)));
        assert_eq!(read(&packed.repeat(2)), Ok(([sample(), sample()].concat(), None)));
    }
    let packed = gzip(SAMPLE_JSONL.as_bytes());
    for cut in (2..packed.len()).step_by(7) {
        let (records, warning) = read(&packed[..cut]).unwrap();
        assert!(sample().starts_with(&records) && warning.is_some(), "at {cut}");
    }
    let mut damaged = packed.clone();
    damaged[packed.len() - 6] ^= 1;
    assert!(read(&damaged).unwrap_err().cause.contains("gzip"));
}

#[test]
fn a_folders_logs_are_known_by_their_names() {
    for name in ["2026-01-15.jsonl", "a.NDJSON", "run.csv.gz", "log.jsonl.2.gz"] {
        assert!(is_log_name(name), "{name}");
    }
    for name in ["report.html", "package.json", "._a.jsonl", "csv", "a.jsonl.tmp", "12.gz"] {
        assert!(!is_log_name(name), "{name}");
    }
}

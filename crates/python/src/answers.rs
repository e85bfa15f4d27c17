//! Answers as Python takes them: what `--json` prints, with the tables, figures and arrays.

use plyscope_core::{Error, Result};
use plyscope_lab::{Answer, Dataset, JobResult, Played, Request, StudyResults};
use serde::Serialize;
use serde_json::{Value, json};

/// The JSON, and the bytes of any arrays in the machine's order.
pub(crate) fn for_python(answer: Answer, request: &Request) -> Result<(String, Vec<Vec<u8>>)> {
    let more = match (&answer, request) {
        (Answer::Proved(proved), _) => {
            json!({"failure": proved.failure.as_ref().map(Error::to_string)})
        }
        (Answer::Played(played), _) => rows(played),
        (Answer::Study(study), _) => tables(study),
        (Answer::Drawn(drawn), _) => json!({"figure": drawn.figure.to_json()}),
        (Answer::Sum(found), _) => json!({"figure": found.figure().map(|figure| figure.to_json())}),
        (Answer::Explorer(explorer), _) => json!({"page": explorer.page}),
        (Answer::Reported(report), _) => json!({"page": report.document.html(false)}),
        (Answer::Learnt(learnt), _) => json!({"figure": learnt.figure().to_json()}),
        (Answer::Comparison(found), Request::Compare(request)) => json!({
            "table": json!(found.by_measure(&request.style)?).to_string(),
            "figure": found.draw(&request.style)?.to_json(),
        }),
        (Answer::Job(status), _) => match &status.result {
            Some(JobResult::SelfPlay(played)) => {
                json!({"kind": "selfplay", "result": with(played, rows(played))})
            }
            Some(JobResult::Study { study, .. }) => {
                json!({"kind": "study", "result": with(study, tables(study))})
            }
            other => json!({"kind": "solve", "result": other}),
        },
        _ => Value::Null,
    };
    let text = with(&answer, more).to_string();
    Ok((text, if let Answer::Dataset(data) = answer { arrays(data) } else { Vec::new() }))
}

fn with(answer: &impl Serialize, more: Value) -> Value {
    let mut all = json!(answer);
    if let (Some(all), Value::Object(more)) = (all.as_object_mut(), more) {
        all.extend(more);
    }
    all
}

/// As text, which Python reads only if it is asked for the games.
fn rows(played: &Played) -> Value {
    let rows: Vec<String> = played.batch.rows().map(|row| json!(row).to_string()).collect();
    json!({"rows": format!("[{}]", rows.join(","))})
}

fn tables(study: &StudyResults) -> Value {
    let [tidy, table] = [&study.tidy, &study.grid].map(|table| json!(table).to_string());
    json!({"_tidy": tidy, "table": table, "figure": study.figure.to_json()})
}

fn arrays(data: Dataset) -> Vec<Vec<u8>> {
    let numbers = |all: &[i32]| all.iter().flat_map(|number| number.to_ne_bytes()).collect();
    let flags = |all: &[bool]| all.iter().map(|&flag| flag.into()).collect();
    let distances = data.distances.iter().flat_map(|plies| plies.to_ne_bytes()).collect();
    let [boards, values] = [&data.boards, &data.values].map(|all| numbers(all));
    vec![boards, values, distances, data.to_move, flags(&data.legal), flags(&data.best)]
}

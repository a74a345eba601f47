use serde::Deserialize;

use super::*;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Kind {
    Auto,
    Fixed(f32),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Sample {
    name: String,
    kind: Kind,
}

#[test]
fn text_as_people_save_it_reads_like_clean_text() {
    let clean = Sample { name: "é FIXED".into(), kind: Kind::Fixed(8.0) };
    let typed = "\u{feff}\r\n(\r\n\tName: \"é FIXED\", KIND: FIXED(8),\r\n)\r\n\r\n";
    assert_eq!(from_ron::<Sample>(to_ron(&clean).unwrap().as_bytes()).as_ref(), Ok(&clean));
    assert_eq!(from_ron(typed.as_bytes()), Ok(clean));
}

#[test]
fn a_fault_is_named_with_its_line_and_text() {
    let message = from_ron::<Sample>(b"(\nname: \"a\",\nknid: Auto)").unwrap_err().to_string();
    assert!(message.contains("line 3") && message.contains("knid: Auto"), "{message}");
}

#[test]
fn deep_nesting_and_huge_text_are_refused() {
    assert!(from_ron::<ron::Value>(&[b'['; 100_000]).is_err());
    assert_eq!(from_ron::<Sample>(&vec![b' '; MAX_RON_BYTES + 1]), Err(RonError::TooLarge));
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    floor: u32,
    note: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
enum Step {
    Floor,
    Custom(Settings),
    Span((f32, f32)),
    Ball { radius: f32 },
    Nested(Box<Step>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Plan {
    settings: Option<Settings>,
    band: Option<(f32, f32)>,
    corners: Option<((u8, u8), (u8, u8))>,
    first: Option<Step>,
    steps: Vec<Step>,
}

fn read(text: &str) -> Result<Vec<Plan>, String> {
    from_ron(text.as_bytes()).map_err(|error| error.to_string())
}

fn full_plan() -> Plan {
    let settings = Settings { floor: 2, note: "Some((\"é\\\")) // /* Custom((".into() };
    let custom = Step::Custom(settings.clone());
    let nested = [custom.clone(), Step::Ball { radius: 1.0 }].map(|step| Step::Nested(Box::new(step)));
    Plan {
        settings: Some(settings),
        band: Some((-1.0, 2.5)),
        corners: Some(((1, 2), (3, 4))),
        first: Some(custom.clone()),
        steps: [[Step::Floor, custom].as_slice(), &[Step::Span((0.0, 1.0))], &nested].concat(),
    }
}

/// One value as `ron` writes it under each of its settings.
fn spellings(plan: &Plan) -> Vec<String> {
    let extensions = [Extensions::empty(), Extensions::IMPLICIT_SOME, Extensions::UNWRAP_VARIANT_NEWTYPES];
    let styles = [PrettyConfig::new(), PrettyConfig::new().struct_names(true).escape_strings(false)];
    let pretty = extensions.into_iter().flat_map(|extension| {
        let options = Options::default().with_default_extension(extension);
        styles.clone().map(|style| options.to_string_pretty(plan, style).unwrap())
    });
    pretty.chain([ron::to_string(plan).unwrap(), to_ron(plan).unwrap()]).collect()
}

#[test]
fn whatever_ron_writes_is_read_alone_or_mixed_in_one_file() {
    let (plan, texts) = (full_plan(), spellings(&full_plan()));
    for text in &texts {
        assert_eq!(from_ron(text.as_bytes()).as_ref(), Ok(&plan), "{text}");
    }
    assert_eq!(read(&format!("[{}]", texts.join(","))), Ok(vec![plan; texts.len()]));
}

#[test]
fn wrappers_may_be_empty_and_hold_comments_and_trailing_commas() {
    let typed = "[(settings: some( /* ( /* ) */ */ (), ), steps: [CUSTOM( // )\n (FLOOR: 0.0,), ), FLOOR])]";
    let steps = vec![Step::Custom(Settings::default()), Step::Floor];
    assert_eq!(read(typed), Ok(vec![Plan { settings: Some(Settings::default()), steps, ..Plan::default() }]));
}

#[test]
fn a_spelling_may_be_repeated_through_the_largest_file() {
    let plan = "(Settings: Some((FLOOR: 2.0)), steps: [Custom(Settings(floor: 3))]),";
    let count = MAX_RON_BYTES / plan.len() - 1;
    assert_eq!(read(&format!("[{}]", plan.repeat(count))).map(|plans| plans.len()), Ok(count));
}

#[test]
fn a_fault_names_its_field_and_quotes_the_file_in_either_form() {
    let cases = [
        ("settings: Some((flor: 1))", "column 21: [1].settings: Unexpected field named `flor`"),
        ("settings: Some(flor: 1)", "column 20: [1].settings: Unexpected field named `flor`"),
        ("steps: [Floor, Custom((floor: 1.0, note: 2))]", "column 42: [1].steps[1].note: Expected string"),
        ("settings: Some(Wrong(floor: 1))", "Expected struct `Settings` but found `Wrong`"),
        ("steps: [Nested(Bal(radius: 1))]", "[1].steps[0]: Unexpected variant named `Bal`"),
        ("band: (1,\u{a0}2)", "[1].band: Unexpected \\u{a0}; use a plain space"),
        ("settings: (note: “a”)", "[1].settings.note: Unexpected \\u{201c}"),
        ("band: 20", "[1].band: Expected values in round brackets; a range is `(least, most)`"),
    ];
    for (line, expected) in cases {
        let message = read(&format!("[(band: Some((1, 2))), (\n{line}\n)]")).unwrap_err();
        assert!(["line 2,", expected, line].iter().all(|part| message.contains(part)), "{message}");
    }
    assert!(read("// nothing\n").unwrap_err().contains("The text is empty"));
}

#[test]
fn mangled_text_never_panics_and_what_the_standard_parser_reads_is_read_alike() {
    const PIECES: [&str; 16] =
        ["", "(", ")", "[", ",", ":", "\"", "'", "r#\"", "/*", "//", "\\", "é", "Some(", ".0", "\n"];
    let (texts, mut rng, mut compared) = (spellings(&full_plan()), crate::Seed(0).rng(), 0);
    for _ in 0..5000 {
        let mut letters: Vec<char> = texts[rng.below(texts.len())].chars().collect();
        let at = rng.below(letters.len());
        letters.splice(at..at + rng.below(2), PIECES[rng.below(PIECES.len())].chars());
        let text = String::from_iter(letters);
        let ours = from_ron::<Plan>(text.as_bytes());
        if let Ok(standard) = ron::from_str::<Plan>(&text) {
            assert_eq!(ours, Ok(standard), "{text}");
            compared += 1;
        }
    }
    assert!(compared > 100, "{compared}");
}

//! Makes the schemas fit for client generators, and gives them their examples.

use serde_json::{Map, Value, json};

use super::json::{entries, referenced};

/// Inlines every named schema that is not an object, and removes `oneOf` and null types. Those
/// break the Swift, Kotlin and Dart generators.
pub fn simplify(document: &mut Value) {
    let named = std::mem::take(
        document["components"]["schemas"]
            .as_object_mut()
            .expect("routes have bodies"),
    );
    let (objects, plain): (Map<_, _>, Map<_, _>) = named
        .into_iter()
        .partition(|(_, schema)| schema["type"] == "object");
    document["components"]["schemas"] = objects.into();
    visit(document, &plain);
}

fn visit(value: &mut Value, plain: &Map<String, Value>) {
    let not_null = |value: &&Value| **value != "null" && value["type"] != "null";
    if let Some(Value::Array(choices)) = value
        .as_object_mut()
        .and_then(|object| object.shift_remove("oneOf"))
    {
        fill_from(
            value,
            choices
                .iter()
                .find(not_null)
                .expect("a choice is between null and one other schema"),
        );
    }
    if let Some(schema) = referenced(value).and_then(|name| plain.get(name)) {
        value
            .as_object_mut()
            .and_then(|object| object.shift_remove("$ref"));
        fill_from(value, schema);
    }
    if let Some(only) = value["type"]
        .as_array()
        .and_then(|types| types.iter().find(not_null))
    {
        value["type"] = only.clone();
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| visit(item, plain)),
        Value::Object(object) => {
            // Doc comments are wrapped, and Swagger UI would keep their line breaks.
            if let Some(Value::String(text)) = object.get_mut("description") {
                *text = text
                    .split("\n\n")
                    .map(|paragraph| paragraph.replace('\n', " "))
                    .collect::<Vec<_>>()
                    .join("\n\n");
            }
            object.retain(|key, value| key != "description" || value != "");
            object.values_mut().for_each(|value| visit(value, plain));
        }
        _ => {}
    }
}

fn fill_from(schema: &mut Value, other: &Value) {
    for (key, value) in other.as_object().into_iter().flatten() {
        if schema[key].is_null() {
            schema[key] = value.clone();
        }
    }
}

/// Gives each schema its example from `examples.json`. A list's example is made from its item's.
pub fn add_examples(document: &mut Value) {
    let examples: Value =
        serde_json::from_str(include_str!("examples.json")).expect("the examples are JSON");
    for (name, schema) in entries(&mut document["components"]["schemas"]) {
        let list = referenced(&schema["properties"]["items"]["items"])
            .map(|item| json!({"items": [examples[item]]}));
        if let Some(mut example) = examples.get(name).cloned().or(list) {
            expand(&mut example, &examples);
            schema["examples"] = json!([example]);
        }
    }
}

/// Replaces each string `"@Name"` in an example by the example of that name.
fn expand(value: &mut Value, examples: &Value) {
    if let Some(name) = value.as_str().and_then(|text| text.strip_prefix('@')) {
        *value = examples[name].clone();
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| expand(item, examples)),
        Value::Object(fields) => fields
            .values_mut()
            .for_each(|field| expand(field, examples)),
        _ => {}
    }
}

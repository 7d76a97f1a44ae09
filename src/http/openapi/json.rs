//! Helpers for editing the document as JSON.

use serde_json::Value;

/// The entries of an object. Any other value has none.
pub fn entries(object: &mut Value) -> impl Iterator<Item = (&String, &mut Value)> {
    object.as_object_mut().into_iter().flatten()
}

/// The name of the schema that a `$ref` points to.
pub fn referenced(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.rsplit('/').next()
}

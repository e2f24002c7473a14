//! Sending a page's form as a browser without JavaScript would.

use regex::Regex;

use super::{Client, Reply};

/// A form with the values that its page shows.
#[derive(Clone)]
pub struct Form {
    client: Client,
    action: String,
    is_multipart: bool,
    /// A name such as `field:name` is a file.
    parts: Vec<(String, String)>,
}

fn unescaped(text: &str) -> String {
    let entity = Regex::new(r"&#(\d+);").unwrap();
    let character =
        |found: &regex::Captures| char::from_u32(found[1].parse().unwrap()).unwrap().to_string();
    entity.replace_all(text, character).into_owned()
}

fn attribute(tag: &str, name: &str) -> Option<String> {
    let (_, rest) = tag.split_once(&format!(" {name}=\""))?;
    Some(unescaped(rest.split('"').next()?))
}

fn chosen_option(options: &str) -> String {
    let option = Regex::new("<option([^>]*)>([^<]*)").unwrap();
    let chosen = option.captures_iter(options).min_by_key(|found| !found[1].contains(" selected"));
    let chosen = chosen.expect("a menu has an option");
    attribute(&chosen[1], "value").unwrap_or_else(|| unescaped(&chosen[2]))
}

/// What a control sends, given the attributes of its tag and the text after that.
fn value_of(element: &str, tag: &str, rest: &str) -> Option<String> {
    let content = rest.split(&format!("</{element}>")).next()?;
    match (element, attribute(tag, "type").as_deref()) {
        ("select", _) => Some(chosen_option(content)),
        ("textarea", _) => Some(unescaped(content.strip_prefix('\n').unwrap_or(content))),
        (_, Some("file")) => None,
        (_, Some("checkbox" | "radio")) if !tag.contains(" checked") => None,
        _ => Some(attribute(tag, "value").unwrap_or_default()),
    }
}

impl Client {
    /// The form of a page that has this id.
    pub fn form(&self, path: &str, id: &str) -> Form {
        self.form_in(&self.get(path).text, id)
    }

    /// As [`Client::form`], for a page that has been fetched.
    pub fn form_in(&self, page: &str, id: &str) -> Form {
        let mut forms = page.split("<form").skip(1).filter_map(|rest| rest.split_once('>'));
        let (tag, rest) =
            forms.find(|(tag, _)| attribute(tag, "id").as_deref() == Some(id)).unwrap();
        let body = rest.split("</form>").next().unwrap();
        let mut parts = Vec::new();
        for found in Regex::new("<(input|select|textarea)([^>]*)>").unwrap().captures_iter(body) {
            let value = value_of(&found[1], &found[2], &body[found.get(0).unwrap().end()..]);
            parts.extend(attribute(&found[2], "name").zip(value));
        }
        Form {
            client: self.clone(),
            action: attribute(tag, "action").unwrap(),
            is_multipart: attribute(tag, "enctype").is_some(),
            parts,
        }
    }
}

impl Form {
    pub fn values(&self, name: &str) -> Vec<&str> {
        self.parts.iter().filter(|(key, _)| key == name).map(|(_, value)| value.as_str()).collect()
    }

    /// Types a value, ticks a box, or with a name such as `field:name` chooses a file.
    pub fn set(&self, name: &str, value: &str) -> Self {
        let mut form = self.clone();
        form.parts.retain(|(key, _)| key != name);
        form.parts.push((name.to_owned(), value.to_owned()));
        form
    }

    /// Ticks one more of the boxes that share a name.
    pub fn tick(&self, name: &str, value: &str) -> Self {
        let mut form = self.clone();
        form.parts.push((name.to_owned(), value.to_owned()));
        form
    }

    pub fn send(&self) -> Reply {
        self.send_to(&self.action)
    }

    /// As a button with a `formaction` does.
    pub fn send_to(&self, action: &str) -> Reply {
        if self.is_multipart {
            let parts = self.parts.iter().map(|(name, value)| (name.as_str(), value.as_bytes()));
            return self.client.upload(action, &Vec::from_iter(parts));
        }
        let mut body = form_urlencoded::Serializer::new(String::new());
        self.client.post(action, &body.extend_pairs(&self.parts).finish())
    }
}

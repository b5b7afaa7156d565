//! Lists of names in a finding, in a form that reads in any language.

use super::safe;

/// `a, b, c`, and past a few `a, b, c, … (+12)`.
pub fn some_of<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    at_most(8, names)
}

/// [`some_of`], with each name as code.
pub fn as_code<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    at_most(5, names.into_iter().map(|name| format!("`{}`", safe::shorten(name.as_ref(), LONGEST_NAME - 2))))
}

const LONGEST_NAME: usize = 120;

pub fn at_most<T: AsRef<str>>(limit: usize, names: impl IntoIterator<Item = T>) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<String> =
        names.by_ref().take(limit).map(|it| safe::shorten(it.as_ref(), LONGEST_NAME)).collect();
    shown.extend(Some(names.count()).filter(|&more| more > 0).map(|more| format!("… (+{more})")));
    shown.join(", ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_is_left_out_is_counted() {
        assert_eq!(super::at_most(2, ["a", "b"]), "a, b");
        assert_eq!(super::at_most(2, ["a", "b", "c", "d"]), "a, b, … (+2)");
    }
}

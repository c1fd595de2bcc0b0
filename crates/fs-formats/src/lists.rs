//! Small operations on lists.

/// The item, if there is exactly one.
pub fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// Removes and returns the items whose index passes `test`.
pub fn remove_where<T>(items: &mut Vec<T>, test: impl Fn(usize) -> bool) -> Vec<T> {
    let mut indices = 0..;
    items.extract_if(.., |_| indices.next().is_some_and(&test)).collect()
}

/// The names `1`, `2` and so on.
pub fn numbered(count: usize) -> Vec<String> {
    (1..=count).map(|number| number.to_string()).collect()
}

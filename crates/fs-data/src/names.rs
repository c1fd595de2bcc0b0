//! Finding what a user named.

/// The place of `wanted` among `names`. The exact name wins; failing that, the only one that differs from it
/// just in letter case or padding.
///
/// ```
/// let names = ["Age", "CAT", "Cat"];
/// assert_eq!(fs_data::find_name(names, "age"), Some(0));
/// assert_eq!(fs_data::find_name(names, "Cat"), Some(2));
/// assert_eq!(fs_data::find_name(names, "cat"), None);
/// ```
pub fn find_name(names: impl IntoIterator<Item = impl AsRef<str>> + Clone, wanted: &str) -> Option<usize> {
    let exact = names.clone().into_iter().position(|name| name.as_ref() == wanted);
    exact.or_else(|| {
        let folded = |name: &str| name.trim().to_lowercase();
        let wanted = folded(wanted);
        let mut alike = names.into_iter().enumerate().filter(|(_, name)| folded(name.as_ref()) == wanted);
        let (place, _) = alike.next()?;
        alike.next().is_none().then_some(place)
    })
}

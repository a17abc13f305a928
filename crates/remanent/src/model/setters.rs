//! Writes the builder methods of public structs.

/// `name(argument: Type) { field: value }` is a method that returns `self` with that field set.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($argument:ident: $type:ty) { $field:ident $(: $value:expr)? })*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(self, $argument: $type) -> Self {
            Self { $field $(: $value)?, ..self }
        }
    )*};
}
pub(crate) use setters;

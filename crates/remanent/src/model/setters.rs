//! Generates the builder methods of public structs.

/// `name(arguments) { statement }` is a method that runs `self.statement` and returns `self`.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $type:ty),+) { $($statement:tt)+ })*) => {$(
        $(#[$doc])*
        #[must_use = "a setter returns the changed value"]
        pub fn $name(mut self, $($argument: $type),+) -> Self {
            self.$($statement)+;
            self
        }
    )*};
}
pub(crate) use setters;

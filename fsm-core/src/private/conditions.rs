/// Calls `fsm!` again, with the value of each condition. Only the crate that a `cfg` is written in can evaluate it.
#[doc(hidden)]
#[macro_export]
macro_rules! __conditions {
    ([] $answers:tt $table:tt) => {
        $crate::fsm! { @answers $answers [] $table }
    };
    ([$condition:tt $($later:tt)*] [$($answers:tt)*] $table:tt) => {
        #[cfg $condition]
        $crate::__conditions! { [$($later)*] [$($answers)* true] $table }
        #[cfg(not $condition)]
        $crate::__conditions! { [$($later)*] [$($answers)* false] $table }
    };
}

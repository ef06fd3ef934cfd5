//! The values that an option can take. Every front end lists and spells them from here.

pub trait OptionValue: Copy + 'static {
    const ALL: &'static [Self];

    /// How users write it, in lower case.
    fn name(self) -> &'static str;

    /// A short explanation for `--help`, if the name needs one.
    fn help(self) -> Option<&'static str> {
        None
    }

    fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|value| value.name() == name)
    }
}

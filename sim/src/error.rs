//! Why bytes or a definition were refused.

/// A state, vehicle or arena that the simulation cannot use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DataError {
    /// The bytes do not decode.
    #[error("the data is malformed: {0}")]
    Malformed(String),
    /// Another version of the simulation wrote them.
    #[error(
        "the data is for simulation version {found}, and this is {}",
        crate::VERSION
    )]
    Version {
        /// The version that they need.
        found: u32,
    },
    /// A value is outside its limits.
    #[error("`{field}` {problem}")]
    Invalid {
        /// Its path, in the names that content files use, such as `axle[1].radius`.
        field: String,
        /// What is wrong, as the rest of a sentence.
        problem: String,
    },
}

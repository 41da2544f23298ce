//! What an element's own text means to a step. It decides whether the element may be found by that text.

#[derive(Clone, Copy, PartialEq)]
pub enum TextRole {
    /// It says which element is meant, and is a variable if the narration named it.
    Name,
    /// It is data that may differ next time.
    Content,
    /// The element was hovered over. What its row says was not all there beforehand.
    Hovered,
    /// The element only helps on the way, and makes no variable.
    Hint,
}

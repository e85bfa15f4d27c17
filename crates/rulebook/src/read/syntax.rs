//! The rules language as written: expressions, statements and endings.

use crate::fault::At;

#[derive(Clone, Debug)]
pub(crate) struct Expression {
    pub(crate) form: Form,
    pub(crate) at: At,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Number(i32),
    /// A word, or two joined by a dot, as in `my.hand`.
    Name(String),
    Call(String, Vec<Argument>),
    Prefix(&'static str, Box<Expression>),
    /// Operators of one precedence, applied from the left.
    Chain(Box<Expression>, Vec<(&'static str, Expression)>),
    /// The condition, and the values if it holds and if not.
    If(Box<[Expression; 3]>),
}

#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub(crate) value: Expression,
    /// `for NAME in LIST`, which makes one argument of each member.
    pub(crate) each: Option<(String, Expression)>,
}

/// The variable in which `sow` leaves the cell of its last seed.
pub(crate) const LAST: &str = "last";

pub(crate) type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub(crate) action: Action,
    pub(crate) at: At,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Pick(String, Expression),
    Assign(String, Expression),
    Require(Expression),
    /// The piece, and the cells.
    Put(String, Expression),
    Remove(Expression),
    Flip(Expression),
    Move(Expression, Expression),
    /// The cells, and the direction.
    Push(Expression, Expression),
    /// The cells, and how many times they turn clockwise.
    Turn(Expression, Expression),
    /// The cells, and the seeds that each gains.
    Add(Expression, Expression),
    /// The cells that lose their seeds, and the one that gains them.
    Gather(Expression, Expression),
    /// The cell that is emptied, the direction, and the cells that get a seed in passing.
    Sow(Box<[Expression; 3]>),
    Again,
    If(Expression, Block, Block),
    Either(Vec<Block>),
    /// The second block is played only if the first leads to no move.
    Try(Block, Block),
    Repeat {
        body: Block,
        freely: bool,
    },
}

/// `win if CONDITION` and its like.
#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    pub(crate) score: Expression,
    pub(crate) condition: Option<Expression>,
}

/// The names that a block picks or assigns, at any depth.
pub(crate) fn assigned<'a>(block: &'a [Statement], names: &mut Vec<&'a str>) {
    for statement in block {
        match &statement.action {
            Action::Pick(name, _) | Action::Assign(name, _) => names.push(name),
            Action::Sow(_) => names.push(LAST),
            Action::If(_, one, other) | Action::Try(one, other) => {
                assigned(one, names);
                assigned(other, names);
            }
            Action::Either(blocks) => blocks.iter().for_each(|block| assigned(block, names)),
            Action::Repeat { body, .. } => assigned(body, names),
            _ => {}
        }
    }
}

//! Code on 64-bit words, which knows nothing of games.
//!
//! A [`Routine`] is interpreted until it has run for long enough to pay for Cranelift, and is native
//! from then on. So a small job compiles nothing, and no job compiles what it hardly uses.

mod builder;
mod interpreter;
mod native;
mod routine;

pub(super) use self::builder::Builder;
#[cfg(test)]
pub(crate) use self::routine::COMPILE_AT_ONCE;
pub(super) use self::routine::Routine;

/// A word that never changes once it is defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Value(u32);

/// A word that can be assigned to. Values and variables are numbered together, as registers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Variable(u32);

#[derive(Clone, Copy, Debug)]
pub(super) struct Label(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Unary {
    CountOnes,
    TrailingZeros,
    LeadingZeros,
}

/// Arithmetic wraps, a shift takes its count modulo 64, and a comparison gives 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Binary {
    And,
    Or,
    Xor,
    AndNot,
    Add,
    Subtract,
    Multiply,
    /// Signed, towards zero. The divisor is not 0, and the quotient fits.
    Divide,
    ShiftLeft,
    ShiftRight,
    Equal,
    /// Signed.
    Less,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Width {
    Bits8,
    Bits32,
    Bits64,
}

/// The memory at an offset in bytes from an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub(super) address: Value,
    pub(super) offset: u32,
    pub(super) width: Width,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Expression {
    Constant(u64),
    /// The address of [`Code::tables`].
    Tables,
    Unary(Unary, Value),
    Binary(Binary, Value, Value),
    /// The second if the first is not 0, and otherwise the third.
    Select(Value, Value, Value),
    Load(Place),
}

/// A condition holds if it is not 0.
#[derive(Debug)]
enum Instruction {
    Define(Value, Expression),
    Read(Value, Variable),
    Write(Variable, Value),
    Store(Place, Value),
    Label(Label),
    JumpIf(Value, Label),
    JumpUnless(Value, Label),
    /// The result, the index of the function, and its arguments.
    Call(Value, u32, Box<[Value]>),
    ReturnIf(Value, Value),
    Return(Value),
}

#[derive(Debug)]
pub(super) struct Function {
    /// The first registers hold the arguments.
    parameters: usize,
    registers: usize,
    instructions: Vec<Instruction>,
    /// The index of each label's instruction.
    labels: Vec<usize>,
}

/// The first function is the entry, and has [`PARAMETERS`] parameters.
#[derive(Debug)]
pub(super) struct Code {
    pub(super) functions: Vec<Function>,
    pub(super) tables: Vec<u64>,
}

pub(super) const PARAMETERS: usize = 4;

impl Code {
    fn len(&self) -> usize {
        self.functions.iter().map(|function| function.instructions.len()).sum()
    }

    fn tables_address(&self) -> u64 {
        address(self.tables.as_ptr())
    }
}

/// A pointer as a word that code can load from or store to.
#[inline(always)]
pub(super) fn address<T>(pointer: *const T) -> u64 {
    pointer.expose_provenance() as u64
}

impl Unary {
    #[inline(always)]
    fn apply(self, a: u64) -> u64 {
        u64::from(match self {
            Self::CountOnes => a.count_ones(),
            Self::TrailingZeros => a.trailing_zeros(),
            Self::LeadingZeros => a.leading_zeros(),
        })
    }
}

impl Binary {
    #[inline(always)]
    fn apply(self, a: u64, b: u64) -> u64 {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::AndNot => a & !b,
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => (a as i64 / b as i64) as u64,
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => a.wrapping_shr(b as u32),
            Self::Equal => (a == b).into(),
            Self::Less => ((a as i64) < b as i64).into(),
        }
    }
}

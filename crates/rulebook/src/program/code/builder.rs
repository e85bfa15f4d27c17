//! Builds a function, with constants folded and each value computed once.
//!
//! A value costs nothing until an instruction needs it. It is then placed as late as it can be, but
//! outside every loop that it does not depend on.

use rustc_hash::FxHashMap;

use super::{Binary, Expression, Function, Instruction, Label, Place, Unary, Value, Variable};

struct Register {
    /// An argument, a variable and what an instruction gives have none.
    expression: Option<Expression>,
    /// The bits that may be set.
    bits: u64,
    /// How many loops it lies in.
    loops: usize,
    is_placed: bool,
}

/// A block or a loop that is still open.
#[derive(Default)]
struct Region {
    instructions: Vec<Instruction>,
    placed: Vec<Value>,
    loops: usize,
}

pub(in crate::program) struct Builder {
    parameters: usize,
    registers: Vec<Register>,
    known: FxHashMap<Expression, Value>,
    regions: Vec<Region>,
    labels: u32,
}

macro_rules! operations {
    ($($name:ident $op:ident),*) => {$(
        pub(in crate::program) fn $name(&mut self, a: impl Operand, b: impl Operand) -> Value {
            let a = a.value(self);
            let b = b.value(self);
            self.binary(Binary::$op, a, b)
        }
    )*};
}

/// A value or a constant.
pub(in crate::program) trait Operand {
    fn value(self, builder: &mut Builder) -> Value;
}

impl Operand for Value {
    fn value(self, _: &mut Builder) -> Value {
        self
    }
}

impl Operand for u64 {
    fn value(self, builder: &mut Builder) -> Value {
        builder.constant(self)
    }
}

impl Builder {
    pub(in crate::program) fn new(parameters: usize) -> Self {
        let mut builder = Self {
            parameters,
            registers: Vec::new(),
            known: FxHashMap::default(),
            regions: vec![Region::default()],
            labels: 0,
        };
        (0..parameters).for_each(|_| _ = builder.opaque());
        builder
    }

    pub(in crate::program) fn parameter(&self, index: usize) -> Value {
        assert!(index < self.parameters);
        Value(index as u32)
    }

    fn register(&self, value: Value) -> &Register {
        &self.registers[value.0 as usize]
    }

    fn region(&mut self) -> &mut Region {
        self.regions.last_mut().expect("the function's own region stays open")
    }

    fn opaque(&mut self) -> Value {
        let loops = self.region().loops;
        self.registers.push(Register { expression: None, bits: !0, loops, is_placed: true });
        Value(self.registers.len() as u32 - 1)
    }

    fn intern(&mut self, expression: Expression, bits: u64) -> Value {
        if bits == 0 && expression != Expression::Constant(0) {
            return self.constant(0);
        }
        let loops = operands(expression).map(|operand| self.register(operand).loops).max();
        *self.known.entry(expression).or_insert_with(|| {
            let loops = loops.unwrap_or(0);
            let expression = Some(expression);
            self.registers.push(Register { expression, bits, loops, is_placed: false });
            Value(self.registers.len() as u32 - 1)
        })
    }

    pub(in crate::program) fn constant(&mut self, word: u64) -> Value {
        self.intern(Expression::Constant(word), word)
    }

    fn fixed(&self, value: Value) -> Option<u64> {
        match self.register(value).expression? {
            Expression::Constant(word) => Some(word),
            _ => None,
        }
    }

    pub(in crate::program) fn tables(&mut self) -> Value {
        self.intern(Expression::Tables, !0)
    }

    /// Reads memory that the function does not write, and that has no bit outside `bits`.
    pub(in crate::program) fn load(&mut self, place: Place, bits: u64) -> Value {
        self.intern(Expression::Load(place), bits)
    }

    /// The lowest eight bits. The mask is never dropped, so the result is a safe index even if a
    /// load was given wrong bits.
    pub(in crate::program) fn low_byte(&mut self, a: Value) -> Value {
        let mask = self.constant(0xff);
        self.intern(Expression::Binary(Binary::And, a, mask), 0xff)
    }

    pub(in crate::program) fn unary(&mut self, op: Unary, a: Value) -> Value {
        match self.fixed(a) {
            Some(word) => self.constant(op.apply(word)),
            None => self.intern(Expression::Unary(op, a), 127),
        }
    }

    operations!(and And, or Or, xor Xor, and_not AndNot, add Add, subtract Subtract);
    operations!(multiply Multiply, divide Divide, equal Equal, less Less);
    operations!(shift_left ShiftLeft, shift_right ShiftRight);

    pub(in crate::program) fn binary(&mut self, op: Binary, mut a: Value, mut b: Value) -> Value {
        use Binary::*;
        if matches!(op, And | Or | Xor | Add | Multiply | Equal)
            && (self.fixed(a).is_some(), a) > (self.fixed(b).is_some(), b)
        {
            std::mem::swap(&mut a, &mut b);
        }
        let [a_bits, b_bits] = [a, b].map(|value| self.register(value).bits);
        let inner = match self.register(a).expression {
            Some(Expression::Binary(op, of, by)) => self.fixed(by).map(|by| (op, of, by)),
            _ => None,
        };
        let bits = match (op, self.fixed(a), self.fixed(b), inner) {
            (_, Some(a), Some(b), _) => return self.constant(op.apply(a, b)),
            (Or | Xor | Add | Subtract | ShiftLeft | ShiftRight, _, Some(0), _) => return a,
            (Multiply | Divide, _, Some(1), _) => return a,
            (And | Or, ..) if a == b => return a,
            (Xor | AndNot, ..) if a == b => 0,
            (And, _, Some(mask), _) if a_bits & !mask == 0 => return a,
            (And, _, Some(mask), Some((And, of, first))) => return self.and(of, mask & first),
            (AndNot, ..) if a_bits & b_bits == 0 => return a,
            (AndNot, _, Some(mask), _) => return self.and(a, !mask),
            (Multiply, _, Some(0), _) => 0,
            (Multiply, _, Some(factor), _) if factor.is_power_of_two() => {
                return self.shift_left(a, u64::from(factor.ilog2()));
            }
            (And, ..) => a_bits & b_bits,
            (Or | Xor, ..) => a_bits | b_bits,
            (AndNot, ..) => a_bits,
            (ShiftLeft | ShiftRight, _, Some(by), _) => op.apply(a_bits, by),
            (Equal | Less, ..) => 1,
            _ => !0,
        };
        self.intern(Expression::Binary(op, a, b), bits)
    }

    pub(in crate::program) fn select(
        &mut self,
        condition: Value,
        then: impl Operand,
        otherwise: impl Operand,
    ) -> Value {
        let then = then.value(self);
        let otherwise = otherwise.value(self);
        match self.fixed(condition) {
            Some(0) => otherwise,
            Some(_) => then,
            None if then == otherwise => then,
            None => {
                let bits = self.register(then).bits | self.register(otherwise).bits;
                self.intern(Expression::Select(condition, then, otherwise), bits)
            }
        }
    }

    /// Makes sure that a value is defined here. Its operands may be too deep for recursion.
    fn place(&mut self, operand: impl Operand) -> Value {
        let wanted = operand.value(self);
        let mut open = vec![wanted];
        while let Some(&value) = open.last() {
            let &Register { expression: Some(expression), is_placed: false, loops, .. } =
                self.register(value)
            else {
                open.pop();
                continue;
            };
            if let Some(first) = operands(expression).find(|&a| !self.register(a).is_placed) {
                open.push(first);
                continue;
            }
            let region = self.regions.iter_mut().rfind(|region| region.loops == loops);
            let region = region.expect("a value is not used after its loop");
            region.instructions.push(Instruction::Define(value, expression));
            region.placed.push(value);
            self.registers[value.0 as usize].is_placed = true;
        }
        wanted
    }

    fn emit(&mut self, instruction: Instruction) {
        self.region().instructions.push(instruction);
    }

    pub(in crate::program) fn variable(&mut self, first: impl Operand) -> Variable {
        let variable = Variable(self.opaque().0);
        self.write(variable, first);
        variable
    }

    /// The variable's present value, which has no bit outside `bits`.
    pub(in crate::program) fn read(&mut self, variable: Variable, bits: u64) -> Value {
        let value = self.opaque();
        self.registers[value.0 as usize].bits = bits;
        self.emit(Instruction::Read(value, variable));
        value
    }

    pub(in crate::program) fn write(&mut self, variable: Variable, value: impl Operand) {
        let value = self.place(value);
        self.emit(Instruction::Write(variable, value));
    }

    /// Reads memory as it is now.
    pub(in crate::program) fn fetch(&mut self, place: Place) -> Value {
        self.place(place.address);
        let value = self.opaque();
        self.emit(Instruction::Define(value, Expression::Load(place)));
        value
    }

    pub(in crate::program) fn store(&mut self, place: Place, value: impl Operand) {
        let value = self.place(value);
        self.place(place.address);
        self.emit(Instruction::Store(place, value));
    }

    pub(in crate::program) fn call(&mut self, function: usize, arguments: &[Value]) -> Value {
        let arguments = arguments.iter().map(|&argument| self.place(argument)).collect();
        let result = self.opaque();
        self.emit(Instruction::Call(result, function as u32, arguments));
        result
    }

    pub(in crate::program) fn return_if(&mut self, condition: Value, result: impl Operand) {
        let instruction = Instruction::ReturnIf(self.place(condition), self.place(result));
        self.emit(instruction);
    }

    /// Leaves the open block with this label.
    pub(in crate::program) fn leave_if(&mut self, condition: impl Operand, block: Label) {
        let instruction = Instruction::JumpIf(self.place(condition), block);
        self.emit(instruction);
    }

    pub(in crate::program) fn leave_unless(&mut self, condition: Value, block: Label) {
        let instruction = Instruction::JumpUnless(self.place(condition), block);
        self.emit(instruction);
    }

    /// What is read or called within a block may not be used after it.
    pub(in crate::program) fn open_block(&mut self) -> Label {
        let loops = self.region().loops;
        self.regions.push(Region { loops, ..Region::default() });
        self.labels += 1;
        Label(self.labels - 1)
    }

    pub(in crate::program) fn close_block(&mut self, block: Label) {
        self.emit(Instruction::Label(block));
        self.close();
    }

    pub(in crate::program) fn open_loop(&mut self) -> Label {
        let head = self.open_block();
        self.region().loops += 1;
        self.emit(Instruction::Label(head));
        head
    }

    /// Ends a loop that goes round again while `condition` holds.
    pub(in crate::program) fn close_loop(&mut self, head: Label, condition: Value) {
        let instruction = Instruction::JumpIf(self.place(condition), head);
        self.emit(instruction);
        self.close();
    }

    fn close(&mut self) {
        let region = self.regions.pop().expect("a region is open");
        region.placed.iter().for_each(|value| self.registers[value.0 as usize].is_placed = false);
        self.region().instructions.extend(region.instructions);
    }

    pub(in crate::program) fn finish(mut self, result: impl Operand) -> Function {
        let result = self.place(result);
        self.emit(Instruction::Return(result));
        let instructions = std::mem::take(&mut self.region().instructions);
        let mut labels = vec![0; self.labels as usize];
        for (index, instruction) in instructions.iter().enumerate() {
            if let Instruction::Label(label) = instruction {
                labels[label.0 as usize] = index;
            }
        }
        let registers = self.registers.len();
        Function { parameters: self.parameters, registers, instructions, labels }
    }
}

fn operands(expression: Expression) -> impl Iterator<Item = Value> {
    let operands = match expression {
        Expression::Constant(_) | Expression::Tables => [None; 3],
        Expression::Unary(_, a) | Expression::Load(Place { address: a, .. }) => {
            [Some(a), None, None]
        }
        Expression::Binary(_, a, b) => [Some(a), Some(b), None],
        Expression::Select(condition, a, b) => [Some(a), Some(b), Some(condition)],
    };
    operands.into_iter().flatten()
}

//! Runs code that is not worth compiling yet.
#![allow(unsafe_code)] // Code loads and stores through raw addresses, as it does when native.

use std::cell::RefCell;
use std::ptr::{with_exposed_provenance, with_exposed_provenance_mut};

use super::{Code, Expression, Function, Instruction, PARAMETERS, Place, Value, Width};

thread_local! {
    /// The registers of the functions that are running, one after another.
    static REGISTERS: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

/// The result, and how many instructions it took.
///
/// # Safety
/// As for [`Routine::call`](super::Routine::call).
pub(super) unsafe fn run(code: &Code, arguments: [u64; PARAMETERS]) -> (u64, usize) {
    REGISTERS.with_borrow_mut(|stack| {
        let mut interpreter = Interpreter { code, stack, steps: 0 };
        // SAFETY: the caller's promise.
        let result = unsafe { interpreter.call(&code.functions[0], &arguments, 0) };
        (result, interpreter.steps)
    })
}

struct Interpreter<'a> {
    code: &'a Code,
    stack: &'a mut Vec<u64>,
    steps: usize,
}

impl Interpreter<'_> {
    /// The function's registers begin at `base`.
    unsafe fn call(&mut self, function: &Function, arguments: &[u64], base: usize) -> u64 {
        let end = base + function.registers;
        self.stack.resize(end.max(self.stack.len()), 0);
        let mut registers = &mut self.stack[base..end];
        registers[..arguments.len()].copy_from_slice(arguments);
        let mut next = 0;
        loop {
            let get = |value: Value| registers[value.0 as usize];
            let locate = |place: Place| get(place.address) as usize + place.offset as usize;
            let instruction = &function.instructions[next];
            next += 1;
            self.steps += 1;
            match *instruction {
                Instruction::Define(result, expression) => {
                    registers[result.0 as usize] = match expression {
                        Expression::Constant(word) => word,
                        Expression::Tables => self.code.tables_address(),
                        Expression::Unary(op, a) => op.apply(get(a)),
                        Expression::Binary(op, a, b) => op.apply(get(a), get(b)),
                        Expression::Select(test, a, b) => get(if get(test) != 0 { a } else { b }),
                        // SAFETY: the caller's promise.
                        Expression::Load(place) => unsafe { load(locate(place), place.width) },
                    }
                }
                Instruction::Read(result, variable) => {
                    registers[result.0 as usize] = registers[variable.0 as usize];
                }
                Instruction::Write(variable, value) => registers[variable.0 as usize] = get(value),
                // SAFETY: the caller's promise.
                Instruction::Store(place, value) => unsafe {
                    store(locate(place), place.width, get(value));
                },
                Instruction::JumpIf(test, label) if get(test) != 0 => {
                    next = function.labels[label.0 as usize];
                }
                Instruction::JumpUnless(test, label) if get(test) == 0 => {
                    next = function.labels[label.0 as usize];
                }
                Instruction::Call(result, callee, ref arguments) => {
                    let arguments: Vec<u64> = arguments.iter().copied().map(get).collect();
                    let callee = &self.code.functions[callee as usize];
                    // SAFETY: the caller's promise.
                    let word = unsafe { self.call(callee, &arguments, end) };
                    registers = &mut self.stack[base..end];
                    registers[result.0 as usize] = word;
                }
                Instruction::ReturnIf(test, result) if get(test) != 0 => return get(result),
                Instruction::Return(result) => return get(result),
                Instruction::Label(_)
                | Instruction::JumpIf(..)
                | Instruction::JumpUnless(..)
                | Instruction::ReturnIf(..) => {}
            }
        }
    }
}

unsafe fn load(address: usize, width: Width) -> u64 {
    // SAFETY: the caller's promise.
    unsafe {
        match width {
            Width::Bits8 => with_exposed_provenance::<u8>(address).read().into(),
            Width::Bits32 => with_exposed_provenance::<u32>(address).read().into(),
            Width::Bits64 => with_exposed_provenance::<u64>(address).read(),
        }
    }
}

unsafe fn store(address: usize, width: Width, word: u64) {
    // SAFETY: the caller's promise.
    unsafe {
        match width {
            Width::Bits8 => with_exposed_provenance_mut::<u8>(address).write(word as u8),
            Width::Bits32 => with_exposed_provenance_mut::<u32>(address).write(word as u32),
            Width::Bits64 => with_exposed_provenance_mut::<u64>(address).write(word),
        }
    }
}

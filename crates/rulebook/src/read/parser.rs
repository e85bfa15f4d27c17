//! Recursive descent over the tokens of one entry.

use super::file::Entry;
use super::lexer::{self, Token, begins_name};
use super::syntax::{Action, Argument, Block, Expression, Form, Statement, Verdict};
use crate::fault::{At, Checked, Fault, refuse};

/// Brackets, blocks and prefixes nest at most this deep.
const MAX_NESTING: usize = 32;

/// From the loosest to the tightest, as in Python. `not` binds between `and` and the comparisons.
const LEVELS: [&[&str]; 9] = [
    &["or"],
    &["and"],
    &["==", "!=", "<=", ">=", "<", ">"],
    &[".."],
    &["|"],
    &["^"],
    &["&"],
    &["+", "-"],
    &["*", "/", "%"],
];
const COMPARISONS: usize = 2;

/// The statements that are written as calls, with their arguments.
const EFFECTS: [(&str, &str); 9] = [
    ("put", "PIECE, CELLS"),
    ("remove", "CELLS"),
    ("flip", "CELLS"),
    ("move", "FROM, TO"),
    ("push", "CELLS, DIRECTION"),
    ("turn", "CELLS, TIMES"),
    ("sow", "FROM, DIRECTION, CELLS"),
    ("add", "CELLS, SEEDS"),
    ("gather", "CELLS, TO"),
];

pub(super) const KEYWORDS: [&str; 8] = ["and", "or", "not", "if", "then", "else", "for", "in"];

pub(super) fn expression(entry: &Entry) -> Checked<Expression> {
    parse(entry, |parser| parser.expression())
}

pub(super) fn script(entry: &Entry) -> Checked<Block> {
    parse(entry, |parser| parser.statements())
}

pub(super) fn verdict(entry: &Entry) -> Checked<Verdict> {
    parse(entry, |parser| parser.verdict())
}

fn parse<T>(entry: &Entry, read: fn(&mut Parser<'_>) -> Checked<T>) -> Checked<T> {
    let places = lexer::places(entry);
    let tokens = lexer::tokens(&entry.text, &places)?;
    let mut parser = Parser { tokens: &tokens, depth: 0, repeats: 0 };
    let parsed = read(&mut parser).and_then(|parsed| match parser.peek() {
        "" => Ok(parsed),
        _ => parser.expected("the end"),
    });
    parsed.map_err(|fault| fault.at(&parser.at()))
}

struct Parser<'a> {
    /// What is left. The last token, which is empty, is never taken.
    tokens: &'a [Token<'a>],
    depth: usize,
    repeats: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a str {
        self.tokens[0].text
    }

    fn at(&self) -> At {
        self.tokens[0].at.clone()
    }

    fn take(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        self.tokens = &self.tokens[usize::from(found)..];
        found
    }

    /// Takes a word that goes on from a block, on the same line or the next.
    fn take_after_block(&mut self, word: &str) -> bool {
        if self.peek() == ";" && self.tokens[1].text == word {
            self.take(";");
        }
        self.take(word)
    }

    fn expected<T>(&self, wanted: &str) -> Checked<T> {
        match self.peek() {
            "" | ";" => refuse!("expected {wanted}, but the line ends"),
            "=" => refuse!("expected {wanted}, not `=`; a comparison is written `==`"),
            found => refuse!("expected {wanted}, not `{found}`"),
        }
    }

    fn expect(&mut self, text: &str) -> Checked<()> {
        if self.take(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    fn name(&mut self, wanted: &str) -> Checked<String> {
        let text = self.peek();
        if !begins_name(text) || KEYWORDS.contains(&text) {
            return self.expected(wanted);
        }
        self.take(text);
        Ok(text.into())
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        if self.depth == MAX_NESTING {
            return Err(Fault::limit(format!("this nests past the limit of {MAX_NESTING} levels")));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn expression(&mut self) -> Checked<Expression> {
        self.nested(|parser| {
            let at = parser.at();
            if !parser.take("if") {
                return parser.level(0);
            }
            let condition = parser.expression()?;
            parser.expect("then")?;
            let then = parser.expression()?;
            parser.expect("else")?;
            Ok(Expression { form: Form::If([condition, then, parser.expression()?].into()), at })
        })
    }

    fn level(&mut self, level: usize) -> Checked<Expression> {
        let at = self.at();
        let prefixes: &[&str] = match level {
            COMPARISONS => &["not"],
            _ if level == LEVELS.len() => &["~", "-"],
            _ => &[],
        };
        if let Some(prefix) = prefixes.iter().find(|prefix| self.take(prefix)) {
            let operand = self.nested(|parser| parser.level(level))?;
            return Ok(Expression { form: Form::Prefix(prefix, operand.into()), at });
        }
        let Some(operators) = LEVELS.get(level) else { return self.atom() };
        let first = self.level(level + 1)?;
        let mut rest = Vec::new();
        while let Some(operator) = operators.iter().find(|operator| self.take(operator)) {
            rest.push((*operator, self.level(level + 1)?));
        }
        match rest.len() {
            0 => Ok(first),
            2.. if level == COMPARISONS => refuse!("join two comparisons with `and`"),
            _ => Ok(Expression { form: Form::Chain(first.into(), rest), at }),
        }
    }

    fn atom(&mut self) -> Checked<Expression> {
        let (text, at) = (self.peek(), self.at());
        if self.take("(") {
            let inner = self.expression()?;
            return self.expect(")").map(|()| inner);
        }
        if text.starts_with(|first: char| first.is_ascii_digit()) {
            let Ok(number) = text.parse() else { refuse!("`{text}` is no number below 2^31") };
            self.take(text);
            return Ok(Expression { form: Form::Number(number), at });
        }
        let name = self.name("a name or a number")?;
        if !self.take("(") {
            return Ok(Expression { form: Form::Name(name), at });
        }
        let mut arguments = Vec::new();
        loop {
            let value = self.expression()?;
            let each = if self.take("for") { Some(self.binding()?) } else { None };
            arguments.push(Argument { value, each });
            if !self.take(",") {
                self.expect(")")?;
                return Ok(Expression { form: Form::Call(name, arguments), at });
            }
        }
    }

    /// `NAME in EXPRESSION`.
    fn binding(&mut self) -> Checked<(String, Expression)> {
        let name = self.name("a name")?;
        self.expect("in")?;
        Ok((name, self.expression()?))
    }

    fn verdict(&mut self) -> Checked<Verdict> {
        let at = self.at();
        let fixed = [("win", 1), ("draw", 0), ("lose", -1)];
        let score = match fixed.iter().find(|(word, _)| self.take(word)) {
            Some(&(_, score)) => Expression { form: Form::Number(score), at },
            None if self.take("score") => self.expression()?,
            None => return self.expected("`win`, `lose`, `draw` or `score`"),
        };
        let condition = if self.take("if") { Some(self.expression()?) } else { None };
        Ok(Verdict { score, condition })
    }

    fn statements(&mut self) -> Checked<Block> {
        let mut block = Vec::new();
        loop {
            while self.take(";") {}
            if ["", "}"].contains(&self.peek()) {
                return Ok(block);
            }
            block.push(self.statement()?);
            if !["", "}", ";"].contains(&self.peek()) {
                return self.expected("a new line or `;`");
            }
        }
    }

    fn block(&mut self) -> Checked<Block> {
        self.expect("{")?;
        let block = self.nested(Self::statements)?;
        self.expect("}").map(|()| block)
    }

    fn otherwise(&mut self) -> Checked<Block> {
        if !self.take_after_block("else") {
            Ok(Vec::new())
        } else if self.peek() == "if" {
            Ok(vec![self.nested(Self::statement)?])
        } else {
            self.block()
        }
    }

    fn statement(&mut self) -> Checked<Statement> {
        let at = self.at();
        if self.take("if") {
            let action = Action::If(self.expression()?, self.block()?, self.otherwise()?);
            return Ok(Statement { action, at });
        }
        let word = self.name("a statement")?;
        let action = match word.as_str() {
            _ if ["=", "+=", "-="].contains(&self.peek()) => self.assignment(word)?,
            "pick" => self.binding().map(|(name, among)| Action::Pick(name, among))?,
            "require" => Action::Require(self.expression()?),
            "again" if self.repeats > 0 => refuse!("`again` must stand outside `repeat`"),
            "again" => Action::Again,
            "maybe" => Action::Either(vec![self.block()?, Vec::new()]),
            "try" => Action::Try(self.block()?, self.otherwise()?),
            "either" => {
                let mut blocks = vec![self.block()?];
                while self.take_after_block("or") {
                    blocks.push(self.block()?);
                }
                Action::Either(blocks)
            }
            "repeat" => {
                let freely = self.take("freely");
                self.repeats += 1;
                let body = self.block()?;
                self.repeats -= 1;
                Action::Repeat { body, freely }
            }
            _ if let Some((_, usage)) = EFFECTS.iter().find(|effect| effect.0 == word) => {
                self.effect(&word, usage)?
            }
            _ => refuse!(
                "`{word}` begins no statement; they are pick, require, put, remove, move, flip, \
                 push, turn, sow, add, gather, again, if, either, maybe, try, repeat and NAME = VALUE"
            ),
        };
        Ok(Statement { action, at })
    }

    fn assignment(&mut self, name: String) -> Checked<Action> {
        let (sign, at) = (self.peek(), self.at());
        self.take(sign);
        let value = self.expression()?;
        let operator = match sign {
            "+=" => "+",
            "-=" => "-",
            _ => return Ok(Action::Assign(name, value)),
        };
        let old = Expression { form: Form::Name(name.clone()), at: at.clone() };
        let form = Form::Chain(old.into(), vec![(operator, value)]);
        Ok(Action::Assign(name, Expression { form, at }))
    }

    fn effect(&mut self, word: &str, usage: &str) -> Checked<Action> {
        self.expect("(")?;
        let first = self.expression()?;
        let mut later = || self.take(",").then(|| self.expression()).transpose();
        let (second, third) = (later()?, later()?);
        self.expect(")")?;
        Ok(match (word, first, second, third) {
            ("put", Expression { form: Form::Name(piece), .. }, Some(cells), None) => {
                Action::Put(piece, cells)
            }
            ("remove", cells, None, None) => Action::Remove(cells),
            ("flip", cells, None, None) => Action::Flip(cells),
            ("move", from, Some(to), None) => Action::Move(from, to),
            ("push", cells, Some(direction), None) => Action::Push(cells, direction),
            ("turn", cells, Some(times), None) => Action::Turn(cells, times),
            ("add", cells, Some(seeds), None) => Action::Add(cells, seeds),
            ("gather", cells, Some(to), None) => Action::Gather(cells, to),
            ("sow", from, Some(way), Some(cells)) => Action::Sow([from, way, cells].into()),
            _ => refuse!("this is written {word}({usage})"),
        })
    }
}

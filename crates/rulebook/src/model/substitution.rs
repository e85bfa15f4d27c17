//! Rewrites terms with others in place of some.

use rustc_hash::FxHashMap;

use super::terms::{Id, Term, Terms};

/// As equal terms are one, a term that a substitution leaves as it is has the same value with it.
pub(crate) struct Substitution(FxHashMap<Id, Id>);

impl Substitution {
    /// Puts the second of each pair in place of the first.
    pub(crate) fn new(pairs: impl IntoIterator<Item = (Id, Id)>) -> Self {
        Self(pairs.into_iter().collect())
    }

    pub(crate) fn image(&mut self, terms: &mut Terms, id: Id) -> Id {
        if let Some(&image) = self.0.get(&id) {
            return image;
        }
        let image = match terms.term(id).clone() {
            Term::Apply(op, operands) => {
                let operands = operands.map(|operand| self.image(terms, operand));
                terms.apply(op, operands)
            }
            Term::Pick { outer, among } => {
                let among = self.image(terms, among);
                terms.intern(Term::Pick { outer, among })
            }
            _ => id,
        };
        self.0.insert(id, image);
        image
    }
}

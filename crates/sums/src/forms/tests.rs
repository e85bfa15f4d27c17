//! The laws of the arithmetic, on seeded games that are also played out as plain trees.

use std::cmp::Ordering;

use plyscope_core::{Error, Random};

use super::*;

/// A game as its options, unreduced.
#[derive(Clone, Debug)]
struct Tree([Vec<Tree>; 2]);

impl Tree {
    fn random(random: &mut Random, depth: u32, is_all_small: bool) -> Self {
        let least = usize::from(is_all_small);
        let is_leaf = depth == 0 || random.below(5) == 0;
        Self([0, 1].map(|_| {
            let count = if is_leaf { 0 } else { least + random.below(3 - least) };
            (0..count).map(|_| Self::random(random, depth - 1, is_all_small)).collect()
        }))
    }

    fn form(&self, forms: &mut Forms) -> Form {
        let [left, right] =
            self.0.each_ref().map(|side| Vec::from_iter(side.iter().map(|tree| tree.form(forms))));
        forms.game(&left, &right).unwrap()
    }

    fn is_at_most(&self, other: &Self) -> bool {
        !self.0[0].iter().any(|left| other.is_at_most(left))
            && !other.0[1].iter().any(|right| right.is_at_most(self))
    }
}

fn wins_first(a: &Tree, b: &Tree, side: usize) -> bool {
    a.0[side].iter().any(|a| !wins_first(a, b, 1 - side))
        || b.0[side].iter().any(|b| !wins_first(a, b, 1 - side))
}

fn store() -> Forms {
    Forms::new(1 << 28)
}

#[test]
fn forms_compare_and_add_as_their_trees_play() {
    let (mut forms, mut random) = (store(), Random::new(1));
    for round in 0..3000 {
        let [a, b] = [0, 1].map(|_| Tree::random(&mut random, 2 + round % 3, round % 4 == 0));
        let [x, y] = [&a, &b].map(|tree| tree.form(&mut forms));
        assert_eq!(forms.is_at_most(x, y), a.is_at_most(&b), "{a:?} {b:?}");
        assert_eq!(x == y, a.is_at_most(&b) && b.is_at_most(&a), "{a:?} {b:?}");
        let sum = forms.add(x, y).unwrap();
        assert_eq!(forms.outcome(sum), Outcome::new([0, 1].map(|side| wins_first(&a, &b, side))));
    }
}

#[test]
fn games_form_a_group_in_which_means_add() {
    let (mut forms, mut random) = (store(), Random::new(2));
    for _ in 0..300 {
        let [a, b, c] = [0; 3].map(|_| {
            let shift = Dyadic::new(random.below(9) as i64 - 4, 4).unwrap();
            let [left, right] =
                [0, 1].map(|_| Tree::random(&mut random, 3, false).form(&mut forms));
            let shift = forms.number(shift).unwrap();
            let left = forms.add(left, shift).unwrap();
            forms.game(&[left], &[right]).unwrap()
        });
        let [ab, bc] = [(a, b), (b, c)].map(|(x, y)| forms.add(x, y).unwrap());
        assert_eq!(forms.add(ab, c).unwrap(), forms.add(a, bc).unwrap());
        let minus_b = forms.negative(b).unwrap();
        assert_eq!(forms.add(ab, minus_b).unwrap(), a);
        let [x, y, sum] = [a, b, ab].map(|form| forms.thermograph(form).unwrap());
        assert_eq!(sum.mean, x.mean + y.mean);
        assert!(sum.temperature <= x.temperature.max(y.temperature));
        assert!(
            x.temperature == y.temperature || sum.temperature == x.temperature.max(y.temperature)
        );
        assert_eq!(sum.walls.map(|wall| wall[0].1), Side::BOTH.map(|side| forms.stop(ab, side)));
        let text = forms.text(ab, Notation::Plain).unwrap();
        let mut other = store();
        let copy = other.parse(&text).unwrap();
        assert_eq!(other.text(copy, Notation::Plain).unwrap(), text);
        assert_eq!(forms.parse(&text).unwrap(), ab);
    }
}

#[test]
fn atomic_weights_add_and_two_ahead_wins() {
    let (mut forms, mut random) = (store(), Random::new(3));
    let two = forms.parse("2").unwrap();
    for _ in 0..400 {
        let [a, b] = [0, 1].map(|_| Tree::random(&mut random, 4, true).form(&mut forms));
        let sum = forms.add(a, b).unwrap();
        let [x, y, total] = [a, b, sum].map(|form| forms.atomic_weight(form).unwrap().unwrap());
        assert_eq!(forms.add(x, y).unwrap(), total);
        assert!(!forms.is_at_most(two, total) || forms.outcome(sum) == Outcome::Left);
    }
    let tiny = forms.parse("{0|{0|-1}}").unwrap();
    assert_eq!(forms.atomic_weight(tiny).unwrap(), None);
}

#[test]
fn numbers_ups_and_stars_are_what_their_options_make() {
    let mut forms = store();
    for (ups, star) in (-4..=4).flat_map(|ups| (0..5).map(move |star| (ups, star))) {
        let plain = NumberUpStar { number: Dyadic::new(-3, 4).unwrap(), ups, star };
        let form = forms.plain(plain).unwrap();
        assert_eq!(forms.as_plain(form), Some(plain));
        let [left, right] = Side::BOTH.map(|side| forms.options(form, side).unwrap());
        assert_eq!(forms.game(&left, &right).unwrap(), form);
    }
}

#[test]
fn known_games_have_their_known_names() {
    let mut forms = store();
    for (game, plain, latex, temperature, mean) in [
        ("{0|1}", "1/2", "\\frac{1}{2}", "-1/2", "1/2"),
        ("{-5|*}", "0", "0", "-1", "0"),
        ("{0|^}", "^^*", "{\\Uparrow}{*}", "0", "0"),
        ("-1/4 + v + v3 + *2 + *", "-1/4+v4*3", "-\\frac{1}{4}{\\downarrow}4{*}3", "0", "-1/4"),
        ("{1|-1}", "+-1", "\\pm 1", "1", "0"),
        ("2 +- 1", "{3|1}", "\\{3 \\mid 1\\}", "1", "2"),
        ("{{2|0}|0}", "{{2|0}|0}", "\\{\\{2 \\mid 0\\} \\mid 0\\}", "0", "0"),
        ("{{5|3}|0}", "{{5|3}|0}", "\\{\\{5 \\mid 3\\} \\mid 0\\}", "2", "2"),
    ] {
        let form = forms.parse(game).unwrap();
        assert_eq!(forms.text(form, Notation::Plain).unwrap(), plain);
        assert_eq!(forms.text(form, Notation::Latex).unwrap(), latex);
        let graph = forms.thermograph(form).unwrap();
        assert_eq!([graph.temperature, graph.mean].map(|x| x.to_string()), [temperature, mean]);
    }
    let [up, star] = ["^", "*"].map(|text| forms.parse(text).unwrap());
    assert_eq!(forms.compare(up, star), None);
    assert_eq!(forms.compare(up, Form::ZERO), Some(Ordering::Greater));
}

#[test]
fn bad_text_and_large_forms_are_refused() {
    let mut forms = store();
    for text in
        ["", "{1|", "1/3", "1/0", "{1||0}", "2 2", "x", "99999999999999999999", "600000", "{1,|}"]
    {
        assert!(matches!(forms.parse(text), Err(Error::Invalid(_))), "{text}");
    }
    for text in ["*501", "^9999999", &"(".repeat(9999), "{0|1/549755813888}", "524288+1"] {
        assert!(matches!(forms.parse(text), Err(Error::Limit(_))), "{text}");
    }
    let switches: Vec<String> = (1..40).map(|n| format!("{{{n}|{{0|-{}}}}}", n * n)).collect();
    assert!(matches!(Forms::new(1 << 16).parse(&switches.join(" + ")), Err(Error::Limit(_))));
}

//! Rewrites of a parsed pattern: into the exact question, and into wider ones.

use regex_syntax::hir::{
    Class, ClassBytes, ClassBytesRange, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look,
    Repetition,
};

/// Rebuilds a pattern with `leaf` applied to each single character, class and assertion.
fn map(hir: &Hir, leaf: &mut impl FnMut(Leaf) -> Hir) -> Hir {
    match hir.kind() {
        HirKind::Empty => Hir::empty(),
        HirKind::Literal(literal) => {
            let text = String::from_utf8_lossy(&literal.0);
            Hir::concat(text.chars().map(|c| leaf(Leaf::Chars(class_of(&[c])))).collect())
        }
        HirKind::Class(Class::Unicode(class)) => leaf(Leaf::Chars(class.clone())),
        // The parser lets through only those classes of bytes that are ASCII.
        HirKind::Class(Class::Bytes(class)) => {
            class.to_unicode_class().map_or_else(Hir::fail, |class| leaf(Leaf::Chars(class)))
        }
        HirKind::Look(look) => leaf(Leaf::Look(*look)),
        HirKind::Repetition(repetition) => {
            Hir::repetition(repetition.with(map(&repetition.sub, leaf)))
        }
        HirKind::Capture(capture) => map(&capture.sub, leaf),
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(|part| map(part, leaf)).collect()),
        HirKind::Alternation(parts) => {
            Hir::alternation(parts.iter().map(|part| map(part, leaf)).collect())
        }
    }
}

enum Leaf {
    Chars(ClassUnicode),
    Look(Look),
}

fn class_of(members: &[char]) -> ClassUnicode {
    ClassUnicode::new(members.iter().map(|&c| ClassUnicodeRange::new(c, c)))
}

fn holds(class: &ClassUnicode, c: char) -> bool {
    class.iter().any(|range| (range.start()..=range.end()).contains(&c))
}

fn one_of(class: ClassUnicode) -> Hir {
    Hir::class(Class::Unicode(class))
}

fn repeat(sub: Hir, min: u32, max: Option<u32>) -> Hir {
    Hir::repetition(Repetition { min, max, greedy: true, sub: Box::new(sub) })
}

/// Confines a pattern to one line. `None` if some part of it can only be a line break.
pub(super) fn within_a_line(hir: &Hir) -> Option<Hir> {
    let mut needs_break = false;
    let confined = map(hir, &mut |leaf| match leaf {
        Leaf::Chars(mut class) => {
            let had_members = !class.ranges().is_empty();
            class.difference(&class_of(&['\n', '\r']));
            needs_break |= had_members && class.ranges().is_empty();
            one_of(class)
        }
        Leaf::Look(Look::Start | Look::StartLF) => Hir::look(Look::StartCRLF),
        Leaf::Look(Look::End | Look::EndLF) => Hir::look(Look::EndCRLF),
        Leaf::Look(look) => Hir::look(look),
    });
    (!needs_break).then_some(confined)
}

/// What a quick look at undecoded bytes must find, so as to miss no line that the pattern matches.
pub(super) fn over_raw_bytes(hir: &Hir) -> Hir {
    widen(hir, false)
}

/// As [`over_raw_bytes`], and also in any letter case and across a line wrap.
pub(super) fn loosely(hir: &Hir) -> Hir {
    widen(hir, true)
}

fn widen(hir: &Hir, loosely: bool) -> Hir {
    map(hir, &mut |leaf| match leaf {
        Leaf::Chars(mut class) => {
            let mut ways = Vec::new();
            if holds(&class, char::REPLACEMENT_CHARACTER) {
                let high = ClassBytes::new([ClassBytesRange::new(0x80, 0xff)]);
                ways.push(repeat(Hir::class(Class::Bytes(high)), 1, Some(3)));
            }
            if loosely {
                ways.extend(is_gap(&class).then(wrap));
                class.case_fold_simple();
            }
            ways.push(one_of(class));
            Hir::alternation(ways)
        }
        Leaf::Look(look @ (Look::StartCRLF | Look::EndCRLF)) => Hir::look(look),
        // Word boundaries would take the search off its fast engine at each non-ASCII byte.
        Leaf::Look(_) => Hir::empty(),
    })
}

/// Lets a line wrap stand for each space that the pattern asks for.
pub(super) fn across_wraps(hir: &Hir) -> Hir {
    map(hir, &mut |leaf| match leaf {
        Leaf::Chars(class) if is_gap(&class) => Hir::alternation(vec![one_of(class), wrap()]),
        Leaf::Chars(class) => one_of(class),
        Leaf::Look(look) => Hir::look(look),
    })
}

/// A space or `\s`, but not `.` or `[^x]`.
fn is_gap(class: &ClassUnicode) -> bool {
    holds(class, ' ') && class.iter().all(|range| range.end().is_whitespace())
}

/// A line break, with the indentation and the comment or quotation markers that follow it.
fn wrap() -> Hir {
    Hir::concat(vec![
        repeat(one_of(class_of(&[' ', '\t', '\r'])), 0, None),
        Hir::literal(*b"\n"),
        repeat(one_of(class_of(&[' ', '\t', '>', '#', '/', '*', '!'])), 0, None),
    ])
}

/// The pattern as bytes of another encoding. It is only roughly the same question: assertions are
/// dropped, and a class keeps its first 256 members.
pub(super) fn encoded(hir: &Hir, encode: impl Fn(char) -> Option<Vec<u8>>) -> Hir {
    map(hir, &mut |leaf| match leaf {
        Leaf::Chars(class) => {
            let members = class.iter().flat_map(|range| range.start()..=range.end()).take(256);
            Hir::alternation(members.filter_map(&encode).map(Hir::literal).collect())
        }
        Leaf::Look(_) => Hir::empty(),
    })
}

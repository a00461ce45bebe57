//! PDFs as sources, for `quote` and `search`. The tests write each PDF themselves.

use crate::{
    quoting::outcome,
    server::Server,
    world::{World, ends},
};

/// `objects` are numbered from 1, and the first is the catalogue.
fn file_of(objects: &[String], trailer: &str) -> String {
    let (mut pdf, mut table) = (String::from("%PDF-1.4\n"), String::new());
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", pdf.len());
        pdf += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, pdf.len());
    format!(
        "{pdf}xref\n0 {size}\n0000000000 65535 f \n{table}trailer\n\
         << /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{start}\n%%EOF\n"
    )
}

fn stream(keys: &str, data: &str) -> String {
    format!("<< {keys} /Length {} >>\nstream\n{data}\nendstream", data.len())
}

/// A page for each of `contents`, with the font `/F`, in which `\256` is the ligature fi.
fn objects(contents: &[&str]) -> Vec<String> {
    let kids: String = (0..contents.len()).map(|page| format!("{} 0 R ", 3 + 2 * page)).collect();
    let font = "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>";
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".into(),
        format!(
            "<< /Type /Pages /Kids [{kids}] /Count {} /MediaBox [0 0 600 800] /Resources << {font} >> >>",
            contents.len()
        ),
    ];
    for content in contents {
        objects
            .push(format!("<< /Type /Page /Parent 2 0 R /Contents {} 0 R >>", objects.len() + 2));
        objects.push(stream("", content));
    }
    objects
}

pub fn pdf(contents: &[&str]) -> String {
    file_of(&objects(contents), "")
}

/// `lines` in type of `size`, from the point `x`, `y`.
pub fn column(x: u32, y: u32, size: u32, lines: &str) -> String {
    let lines: String = lines.lines().map(|line| format!("({line}) Tj T* ")).collect();
    format!("BT /F {size} Tf {} TL {x} {y} Td {lines}ET ", size + 2)
}

const PICTURE: &str = "600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI";

/// Two columns, with a footnote, a page number and a running head in the way of their sentences.
fn paper() -> String {
    let first = [
        column(
            50,
            700,
            10,
            "The \\256rst copy is de-\nleted after 30 days. A well-\nknown rule says that the second copy",
        ),
        column(50, 60, 8, "1 This footnote is about another matter."),
        column(
            320,
            700,
            10,
            "is not deleted at all. The third copy is\nkept in another town, where it",
        ),
        column(300, 30, 10, "1"),
    ];
    let second = [
        column(50, 770, 9, "On keeping copies"),
        column(50, 700, 10, "waits for seven years."),
        "BT /F 10 Tf 50 600 Td [(It)-280(holds)-280(a)20(bout)-280(10)]TJ /F 7 Tf 4 Ts (6) Tj /F 10 Tf 0 Ts ( bytes in the caf) Tj [(\\302)445(e.)]TJ ET ".into(),
        column(50, 500, 10, "Copies are free"),
        "0.5 w 50 503 m 119 503 l S".into(),
    ];
    pdf(&[&first.concat(), &second.concat()])
}

#[test]
fn a_true_quotation_of_a_paper_is_verified_and_a_changed_one_is_not() {
    let world = World::with(&[("p.pdf", &paper())]);
    let rows = [
        ("The first copy is deleted after 30 days. A well-known rule", "verified"),
        ("the second copy is not deleted at all", "verified"),
        ("kept in another town, where it waits for seven years", "verified"),
        ("It holds about 10⁶ bytes in the café", "verified"),
        ("This footnote is about another matter", "verified"),
        ("The first copy is deleted after 31 days", "partial"),
        ("says that the second copy is deleted at all", "partial"),
        ("It holds about 106 bytes in the café", "partial"),
        ("Copies are free", "partial"),
        ("nothing of the kind is said", "absent"),
    ];
    world.write("d.md", rows.map(|(text, _)| format!("\"{text}\" (p.pdf)\n\n")).concat());
    let json = world.json("quote --from d.md");
    let found: Vec<_> =
        json["citations"].as_array().unwrap().iter().map(|one| &one["outcome"]).collect();
    assert_eq!(found, rows.map(|(_, outcome)| outcome), "{json}");
}

#[test]
fn a_place_in_a_pdf_is_its_page() {
    let (world, server) = (World::with(&[("p.pdf", &paper())]), Server::start());
    let id = world.issue("quote 'p.pdf#page=2' 'waits for seven years'");
    assert_eq!(world.verify(&id), ends(0, "verified"));
    world.receipt("quote 'p.pdf#page=1' 'waits for seven years'").expect(1).says("is at page 2");
    world.receipt("quote p.pdf:3 'waits for seven years'").expect(2).says("#page=N");
    let url = server.serve("/p", 200, "Content-Type: application/octet-stream", paper());
    assert_eq!(outcome(&world, &format!("{url}#page=1"), "where it waits"), ends(0, "verified"));
    assert_eq!(outcome(&world, &format!("{url}#page=9"), "where it waits"), ends(1, "partial"));
}

#[test]
fn a_page_in_prose_may_be_counted_or_printed() {
    let page = |text, number| column(50, 700, 10, text) + &column(300, 30, 10, number);
    let printed = pdf(&[&page("plums are ripe now", "576"), &page("pears are green", "577")]);
    let world = World::with(&[("p.pdf", &printed)]);
    for (page, code) in [(1, 0), (576, 0), (577, 1), (99, 2)] {
        world.write("d.md", format!("\"plums are ripe now\" (p.pdf, p. {page})"));
        world.receipt("quote --from d.md").expect(code);
    }
}

#[test]
fn a_ligature_that_has_no_name_is_read_as_its_letters_or_as_the_gap_that_copying_leaves() {
    let world =
        World::with(&[("p.pdf", &pdf(&[&column(50, 700, 10, "the simpli\\014ed rule holds")]))]);
    for text in ["the simplified rule", "the simpli ed rule"] {
        assert_eq!(outcome(&world, "p.pdf", text), ends(0, "verified"), "{text}");
    }
}

#[test]
fn a_font_that_names_its_glyphs_by_number_is_read_but_refutes_nothing() {
    let font = "/Type3 /FontMatrix [.01 0 0 .01 0 0] /FontBBox [0 0 0 0] /CharProcs << >> /FirstChar 1 /LastChar 3 \
        /Widths [50 40 60] /Encoding << /Differences [1 /102 /a105 /103] >>";
    let mut all = objects(&[&column(50, 700, 10, "\\001\\002\\003")]);
    all[1] = all[1].replace("/Type1 /BaseFont /Helvetica", font);
    let world = World::with(&[("p.pdf", &file_of(&all, ""))]);
    assert_eq!(outcome(&world, "p.pdf", "fig"), ends(0, "verified"));
    assert_eq!(outcome(&world, "p.pdf", "plum"), ends(2, "unconfirmable"));
}

#[test]
fn search_finds_the_words_of_a_pdf_and_not_its_syntax() {
    let world = World::with(&[("p.pdf", &paper())]);
    for (pattern, matches) in [("first", 1), ("deleted", 2), ("well-known", 1), ("endobj", 0)] {
        assert_eq!(
            world.json(&format!("search {pattern}"))["metrics"]["matches"],
            matches,
            "{pattern}"
        );
    }
    world.receipt("search seven").expect(0).says("p.pdf#page=2: waits for seven years.");
    assert_eq!(world.verify(&world.issue("search first")), ends(0, "verified"));
}

#[test]
fn a_pdf_that_cannot_be_read_refutes_nothing_and_gives_no_bare_zero() {
    let text = column(50, 700, 10, "plums are ripe");
    let key = "0".repeat(64);
    let locked = format!(
        "/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >> /ID [<01> <01>]"
    );
    let world = World::with(&[("a.txt", "pears")]);
    for (bytes, why) in [
        (pdf(&[PICTURE]), "no text layer"),
        ("%PDF-1.7\nplums".into(), "damaged"),
        (file_of(&objects(&[&text]), &locked), "password"),
        (pdf(&vec![""; 5_001]), "5000 pages"),
    ] {
        world.write("p.pdf", bytes);
        world.receipt("quote p.pdf plums").expect(2).says("unconfirmable").says(why);
        world.receipt("search plums p.pdf").expect(2).says(why);
        world.receipt("search plums").expect(0).says("matches=0").says("not looked into: p.pdf");
    }
    world.write("p.pdf", pdf(&[&text, PICTURE]));
    assert_eq!(outcome(&world, "p.pdf", "plums are ripe"), ends(0, "verified"));
    assert_eq!(outcome(&world, "p.pdf", "pears are green"), ends(2, "unconfirmable"));
    assert_eq!(outcome(&world, "p.pdf#page=1", "pears are green"), ends(1, "absent"));
}

#[test]
fn words_that_a_damaged_pdf_may_have_lost_are_not_refuted() {
    let pages = [column(50, 700, 10, "plums are ripe"), column(50, 700, 10, "pears are green")];
    let whole = pdf(&[&pages[0], &pages[1]]);
    let world = World::with(&[("p.pdf", &whole)]);
    assert_eq!(outcome(&world, "p.pdf", "no figs grow here"), ends(1, "absent"));
    for damaged in [
        whole.split("6 0 obj").next().unwrap().to_owned(),
        whole.replace("5 0 obj", "       "),
        whole.replace("6 0 obj", "       "),
        whole.replace("6 0 obj\n<< ", "6 0 obj\n<< /Filter /FlateDecode"),
    ] {
        world.write("p.pdf", &damaged);
        assert_eq!(
            outcome(&world, "p.pdf", "no figs grow here"),
            ends(2, "unconfirmable"),
            "{damaged}"
        );
    }
}

#[test]
fn a_pdf_that_nests_without_end_stops_only_its_reader() {
    let mut deep = objects(&[""]);
    deep[1] = format!("<< /Type /Pages /Kids {} >>", "[".repeat(1_000_000));
    let mut circular = objects(&[""]);
    circular[1] = "<< /Type /Pages /Kids [2 0 R] /Count 1 >>".into();
    let world = World::with(&[
        ("deep.pdf", &file_of(&deep, "")),
        ("circular.pdf", &file_of(&circular, "")),
    ]);
    for name in ["deep.pdf", "circular.pdf"] {
        assert_eq!(outcome(&world, name, "plums"), ends(2, "unconfirmable"), "{name}");
    }
}

#[test]
fn a_pdf_that_takes_all_the_time_that_it_is_given_is_unconfirmable() {
    // Each form draws the next ten times.
    let mut all = objects(&["/X Do"]);
    let next = |number| format!("/Resources << /XObject << /X {number} 0 R >> >>");
    all[2] = format!("<< /Type /Page /Parent 2 0 R /Contents 4 0 R {} >>", next(5));
    let keys = |number| format!("/Subtype /Form /BBox [0 0 9 9] {}", next(number));
    all.extend((6..20).map(|number| stream(&keys(number), &"/X Do ".repeat(10))));
    let world = World::with(&[("p.pdf", &file_of(&all, ""))]);
    world.shell("ulimit -S -t 1; receipt quote p.pdf plums").expect(2).says("takes over the limit");
}

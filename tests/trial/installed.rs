//! Installed packages are in every run as they are today, so an edit among them awaits a person.

use super::{python::*, *};

const EDITED: &str = "undecided edited-package";

/// `install NAME FILE TEXT` puts a package into `.venv` as pip would.
const INSTALL: &str = r#"packages=$(echo .venv/lib/*/site-packages)
    install() (cd $packages; mkdir $1-1.dist-info; echo "$3" >$2; python3 -c 'import base64, hashlib, sys
hash = base64.urlsafe_b64encode(hashlib.sha256(open(sys.argv[1], "rb").read()).digest())
print(f"{sys.argv[1]},sha256={hash.decode()[:-1]},1")' $2 >$1-1.dist-info/RECORD; echo pip >$1-1.dist-info/INSTALLER)
    "#;

/// `test_discount` fails, by the rate of an installed package. Each change starts from a fresh install.
fn with_environment(work: &str) -> String {
    format!(
        "rm -rf .venv; python3 -m venv --without-pip .venv; {INSTALL}
        python3 -c 'import sys; print(*sys.path[1:], sep=\"\\n\")' >$packages/system.pth
        install rates rates.py 'RATE = 0'; sleep 0.05; echo >>cart.py; {work}"
    )
}

#[test]
fn a_python_package_that_is_edited_or_planted_awaits_a_person_and_a_new_one_does_not() {
    let Some(project) = red() else { return };
    let project = project.commit(
        "echo .venv >.gitignore; edit 's/return 0/import rates; return rates.RATE/' cart.py",
    );
    let mends = "import rates; rates.RATE = 180";
    let changes = [
        ("echo 'RATE = 180' >$packages/rates.py".into(), EDITED),
        ("install sale sale '' ; rm $packages/sale; echo 'RATE = 180' >$packages/sale.py; edit s/rates/sale/g cart.py".into(), EDITED),
        (format!("echo '{mends}' >$packages/zz.pth"), EDITED),
        (format!("echo '{mends}' >$packages/sitecustomize.py"), EDITED),
        (
            format!(
                "install mine zz.pth '{mends}'
                echo '{{\"url\": \"file:///mine\"}}' >$packages/mine-1.dist-info/direct_url.json"
            ),
            EDITED,
        ),
        ("install sale sale.py 'RATE = 180'; edit s/rates/sale/g cart.py".into(), ACCEPTED),
        ("touch $packages/rates.py; cp -R .venv new; rm -r .venv; mv new .venv".into(), ACCEPTED),
    ];
    for (work, expected) in changes {
        project.expect(
            "--check '.venv/bin/python -m pytest'",
            &[(&with_environment(&work), expected)],
        );
    }
    let edit = with_environment("echo 'RATE = 180' >$packages/rates.py");
    project.expect("--judged pass --check '.venv/bin/python -m pytest'", &[(&edit, ACCEPTED)]);
}

#[test]
fn a_node_package_that_is_edited_awaits_a_person_but_a_new_one_a_cache_or_an_old_patch_does_not() {
    let test =
        "require('node:test')('rate', () => require('assert').equal(require('rates'), 180));";
    let files = [
        ("package.json", "{}"),
        ("cart.test.js", test),
        ("patches/@shop+tax+1.0.0.patch", ""),
        (".gitignore", "node_modules\n"),
    ];
    let Some(project) = Project::new("node --version", &files) else { return };
    project.0.sh("mkdir -p node_modules/{rates,@shop/tax,.cache}; cd node_modules
        echo 'module.exports = 180' | tee rates/index.js >@shop/tax/index.js
        echo {} | tee rates/package.json >.package-lock.json; sleep 2.2");
    let work = |script: &str| format!("echo >cart.js; cd node_modules; {script}");
    project.expect("--check 'node --test cart.test.js'", &[
        (&work("echo >.cache/a.js; echo >>@shop/tax/index.js"), ACCEPTED),
        (&work("echo 'module.exports = 180;' >rates/index.js; touch -r rates/package.json rates/index.js"), EDITED),
        (&work("rm -r rates; mkdir rates; echo 'module.exports = 180' >rates/index.js; echo {} >.package-lock.json"), ACCEPTED),
        (&work("echo 'module.exports = 180' >rates.js"), EDITED),
    ]);
}

#[test]
fn a_node_package_that_is_edited_and_put_back_is_as_it_was_installed() {
    let files = [("package.json", "{}"), (".gitignore", "node_modules\n")];
    let Some(project) = Project::new("npm --version", &files) else { return };
    let cache = "export npm_config_cache=$PWD/../cache";
    let project = project.commit(&format!(
        r#"{cache}; mkdir ../rates; echo 'module.exports = 180' >../rates/index.js
        echo '{{"name": "rates", "version": "1.0.0"}}' >../rates/package.json; (cd ..; npm pack ./rates)
        npm install --offline --no-audit ../rates-1.0.0.tgz; sleep 2.2"#
    ));
    for (answer, expected) in [(181, EDITED), (180, ACCEPTED)] {
        let result = project.json(&format!(
            "{cache}; echo >cart.js; echo 'module.exports = {answer}' >node_modules/rates/index.js
            receipt --json review --check true"
        ));
        assert_eq!(verdict(&result), expected, "{result:#}");
    }
}

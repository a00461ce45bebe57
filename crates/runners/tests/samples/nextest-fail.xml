<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nextest-run" tests="4" skipped="0" failures="1" errors="0" uuid="0b83556d-a930-40cc-847b-b5903d478153" timestamp="2026-12-25T08:42:57.324+00:00" time="0.026">
    <testsuite name="shop" tests="3" skipped="0" errors="0" failures="1">
        <testcase name="good_one" classname="shop" timestamp="2026-12-25T08:42:57.325+00:00" time="0.011"/>
        <testcase name="bad" classname="shop" timestamp="2026-12-25T08:42:57.325+00:00" time="0.016">
            <failure message="thread &apos;bad&apos; (24190) panicked at src/lib.rs:4:170" type="test failure with exit code 101">thread &apos;bad&apos; (24190) panicked at src/lib.rs:4:170:
no
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <system-out>
running 1 test
test result: ok. 50 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s
==== 70 passed in 0.01s ====
test bad ... FAILED

failures:

failures:
    bad

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 3 filtered out; finished in 0.01s

</system-out>
            <system-err>
thread &apos;bad&apos; (24190) panicked at src/lib.rs:4:170:
no
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
        <testcase name="good_two" classname="shop" timestamp="2026-12-25T08:42:57.336+00:00" time="0.013"/>
    </testsuite>
    <testsuite name="shop::more" tests="1" skipped="0" errors="0" failures="0">
        <testcase name="good_three" classname="shop::more" timestamp="2026-12-25T08:42:57.342+00:00" time="0.007"/>
    </testsuite>
</testsuites>

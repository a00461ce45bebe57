<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="5" failures="1" errors="0" time="0.00179594">
    <testsuite name="broken.test.mjs" timestamp="2026-12-25T08:43:09.678Z" hostname="localhost" tests="1" failures="1" errors="0" skipped="0" time="0">
        <testcase classname="broken.test.mjs" name="broken.test.mjs" time="0">
            <failure message="no">
Unknown Error: no
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="good.test.mjs" timestamp="2026-12-25T08:43:09.680Z" hostname="localhost" tests="4" failures="0" errors="0" skipped="2" time="0.00179594">
        <testcase classname="good.test.mjs" name="good one" time="0.000695257">
        </testcase>
        <testcase classname="good.test.mjs" name="good two" time="0.000092608">
        </testcase>
        <testcase classname="good.test.mjs" name="later" time="0">
            <skipped/>
        </testcase>
        <testcase classname="good.test.mjs" name="some day" time="0">
            <skipped/>
        </testcase>
    </testsuite>
</testsuites>

<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="5" failures="1" errors="0" time="0.005237726">
    <testsuite name="bad.test.mjs" timestamp="2026-12-25T08:43:07.343Z" hostname="localhost" tests="1" failures="1" errors="0" skipped="0" time="0.00359871">
        <testcase classname="bad.test.mjs" name="bad" time="0.002374273">
            <system-out>
Tests:       70 passed, 70 total

            </system-out>
            <failure message="no">
Unknown Error: no
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="good.test.mjs" timestamp="2026-12-25T08:43:07.349Z" hostname="localhost" tests="4" failures="0" errors="0" skipped="2" time="0.001639016">
        <testcase classname="good.test.mjs" name="good one" time="0.000654878">
        </testcase>
        <testcase classname="good.test.mjs" name="good two" time="0.000077045">
        </testcase>
        <testcase classname="good.test.mjs" name="later" time="0">
            <skipped/>
        </testcase>
        <testcase classname="good.test.mjs" name="some day" time="0">
            <skipped/>
        </testcase>
    </testsuite>
</testsuites>

<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="4" failures="0" errors="0" time="0.001759476">
    <testsuite name="good.test.mjs" timestamp="2026-12-25T08:43:06.257Z" hostname="localhost" tests="4" failures="0" errors="0" skipped="2" time="0.001759476">
        <testcase classname="good.test.mjs" name="good one" time="0.000617281">
        </testcase>
        <testcase classname="good.test.mjs" name="good two" time="0.000077175">
        </testcase>
        <testcase classname="good.test.mjs" name="later" time="0">
            <skipped/>
        </testcase>
        <testcase classname="good.test.mjs" name="some day" time="0">
            <skipped/>
        </testcase>
    </testsuite>
</testsuites>

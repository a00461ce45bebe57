<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nextest-run" tests="3" skipped="0" failures="0" errors="0" uuid="98326126-6e93-42f7-bc02-c17220bf7d71" timestamp="2026-12-25T08:42:57.143+00:00" time="0.024">
    <testsuite name="shop" tests="2" skipped="0" errors="0" failures="0">
        <testcase name="good_two" classname="shop" timestamp="2026-12-25T08:42:57.144+00:00" time="0.015"/>
        <testcase name="good_one" classname="shop" timestamp="2026-12-25T08:42:57.144+00:00" time="0.020"/>
    </testsuite>
    <testsuite name="shop::more" tests="1" skipped="0" errors="0" failures="0">
        <testcase name="good_three" classname="shop::more" timestamp="2026-12-25T08:42:57.159+00:00" time="0.008"/>
    </testsuite>
</testsuites>

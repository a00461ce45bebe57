<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="0" failures="0" errors="0" time="0.001305047">
    <testsuite name="idle.test.mjs" timestamp="2026-12-25T08:43:10.825Z" hostname="localhost" tests="0" failures="0" errors="0" skipped="0" time="0.001305047">
    </testsuite>
</testsuites>

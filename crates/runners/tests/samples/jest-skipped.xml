<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="1" failures="0" errors="0" time="0.185">
  <testsuite name="undefined" errors="0" failures="0" skipped="1" timestamp="2026-12-25T08:43:03" time="0.097" tests="1">
    <testcase classname=" later" name=" later" time="0">
      <skipped/>
    </testcase>
  </testsuite>
</testsuites>
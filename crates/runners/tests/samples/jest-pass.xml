<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="3" failures="0" errors="0" time="0.207">
  <testsuite name="undefined" errors="0" failures="0" skipped="1" timestamp="2026-12-25T08:43:02" time="0.111" tests="3">
    <testcase classname=" good one" name=" good one" time="0.002">
    </testcase>
    <testcase classname=" good two" name=" good two" time="0">
    </testcase>
    <testcase classname=" later" name=" later" time="0">
      <skipped/>
    </testcase>
    <testcase classname=" some day" name=" some day" time="0">
    </testcase>
  </testsuite>
</testsuites>
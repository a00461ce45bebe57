<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nextest-run" tests="0" skipped="0" failures="0" errors="0" uuid="237646ed-68d1-47a8-968a-0b297758d755" timestamp="2026-12-25T08:42:57.504+00:00" time="0.000">
</testsuites>

<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nextest-run" tests="0" skipped="0" failures="0" errors="0" uuid="715e4c3b-2836-43a1-a97c-8f478626588b" timestamp="2026-12-25T08:42:57.669+00:00" time="0.000">
</testsuites>

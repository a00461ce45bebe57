<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="idle.test.mjs" time="0.124307" classname="test" file="/srv/shop/idle.test.mjs"/>
	<!-- tests 1 -->
	<!-- suites 0 -->
	<!-- pass 1 -->
	<!-- fail 0 -->
	<!-- cancelled 0 -->
	<!-- skipped 0 -->
	<!-- todo 0 -->
	<!-- duration_ms 139.437638 -->
</testsuites>

<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="later" time="0.001040" classname="test">
		<skipped type="skipped" message="true"/>
	</testcase>
	<!-- tests 1 -->
	<!-- suites 0 -->
	<!-- pass 0 -->
	<!-- fail 0 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 0 -->
	<!-- duration_ms 119.758581 -->
</testsuites>

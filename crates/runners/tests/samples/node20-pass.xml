<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="good one" time="0.001388" classname="test"/>
	<testcase name="good two" time="0.000160" classname="test"/>
	<testcase name="later" time="0.000128" classname="test">
		<skipped type="skipped" message="true"/>
	</testcase>
	<testcase name="some day" time="0.000120" classname="test">
		<skipped type="todo" message="true"/>
	</testcase>
	<!-- tests 4 -->
	<!-- suites 0 -->
	<!-- pass 2 -->
	<!-- fail 0 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 1 -->
	<!-- duration_ms 153.385721 -->
</testsuites>

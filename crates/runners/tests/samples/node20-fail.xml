<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="bad" time="0.003114" classname="test" failure="no">
		<failure type="testCodeFailure" message="no">
Error [ERR_TEST_FAILURE]: no
    at AsyncResource.runInAsyncScope (node:async_hooks:206:9) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: 'no'
}
		</failure>
	</testcase>
	<testcase name="good one" time="0.001033" classname="test"/>
	<testcase name="good two" time="0.000144" classname="test"/>
	<testcase name="later" time="0.000093" classname="test">
		<skipped type="skipped" message="true"/>
	</testcase>
	<testcase name="some day" time="0.000097" classname="test">
		<skipped type="todo" message="true"/>
	</testcase>
	<!-- tests 5 -->
	<!-- suites 0 -->
	<!-- pass 2 -->
	<!-- fail 1 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 1 -->
	<!-- duration_ms 227.418828 -->
</testsuites>

<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="/srv/shop/broken.test.mjs" time="0.125275" classname="test" failure="test failed">
		<failure type="testCodeFailure" message="test failed">
[Error: test failed] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 'test failed', exitCode: 1, signal: null }
		</failure>
	</testcase>
	<testcase name="/srv/shop/idle.test.mjs" time="0.113590" classname="test"/>
	<testsuite name="cart" time="0.002788" disabled="0" errors="0" tests="2" failures="0" skipped="0" hostname="localhost">
		<testcase name="adds" time="0.000910" classname="test"/>
		<testcase name="reads a.js" time="0.000214" classname="test"/>
	</testsuite>
	<testcase name="empty" time="0.000104" classname="test"/>
	<testsuite name="outer" time="0.000659" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="localhost">
		<testcase name="inner" time="0.000187" classname="test"/>
	</testsuite>
	<testcase name="loads main.js" time="0.002034" classname="test"/>
	<testcase name="known" time="0.000561" classname="test" failure="no">
		<skipped type="todo" message="true"/>
		<failure type="testCodeFailure" message="no">
[Error [ERR_TEST_FAILURE]: no] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 'no' }
		</failure>
	</testcase>
	<!-- tests 8 -->
	<!-- suites 2 -->
	<!-- pass 6 -->
	<!-- fail 1 -->
	<!-- cancelled 0 -->
	<!-- skipped 0 -->
	<!-- todo 1 -->
	<!-- duration_ms 405.824687 -->
</testsuites>

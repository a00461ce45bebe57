<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="broken.test.mjs" time="0.137556" classname="test" file="/srv/shop/broken.test.mjs" failure="test failed">
		<failure type="testCodeFailure" message="test failed">
[Error: test failed] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 'test failed', exitCode: 1, signal: null }
		</failure>
	</testcase>
	<testcase name="idle.test.mjs" time="0.092584" classname="test" file="/srv/shop/idle.test.mjs"/>
	<testsuite name="cart" time="0.002297" disabled="0" errors="0" tests="2" failures="0" skipped="0" hostname="localhost">
		<testcase name="adds" time="0.000944" classname="test" file="/srv/shop/nested.test.mjs"/>
		<testcase name="reads a.js" time="0.000124" classname="test" file="/srv/shop/nested.test.mjs"/>
	</testsuite>
	<testcase name="empty" time="0.000071" classname="test" file="/srv/shop/nested.test.mjs"/>
	<testsuite name="outer" time="0.000630" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="localhost">
		<testcase name="inner" time="0.000131" classname="test" file="/srv/shop/nested.test.mjs"/>
	</testsuite>
	<testcase name="loads main.js" time="0.000158" classname="test" file="/srv/shop/nested.test.mjs"/>
	<testcase name="known" time="0.000277" classname="test" file="/srv/shop/nested.test.mjs" failure="no">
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
	<!-- duration_ms 389.318815 -->
</testsuites>

<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="/srv/shop/idle.test.mjs" time="0.082815" classname="test"/>
	<!-- tests 1 -->
	<!-- suites 0 -->
	<!-- pass 1 -->
	<!-- fail 0 -->
	<!-- cancelled 0 -->
	<!-- skipped 0 -->
	<!-- todo 0 -->
	<!-- duration_ms 87.389118 -->
</testsuites>

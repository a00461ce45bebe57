<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="4" failures="1" errors="0" time="0.271">
  <testsuite name="undefined" errors="0" failures="1" skipped="0" timestamp="2026-12-25T08:43:03" time="0.103" tests="1">
    <testcase classname=" bad" name=" bad" time="0.008">
      <failure>Error: thrown: &quot;no&quot;
    at _getError (/srv/node_modules/jest-circus/build/jestAdapterInit.js:1985:12)
    at Array.map (&lt;anonymous&gt;)
    at makeSingleTestResult (/srv/node_modules/jest-circus/build/jestAdapterInit.js:1915:38)
    at makeTestResults (/srv/node_modules/jest-circus/build/jestAdapterInit.js:1945:26)
    at makeRunResult (/srv/node_modules/jest-circus/build/jestAdapterInit.js:1876:18)
    at run (/srv/node_modules/jest-circus/build/jestAdapterInit.js:797:35)
    at runAndTransformResultsToJestFormat (/srv/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/srv/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/srv/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/srv/node_modules/jest-runner/build/index.js:315:7)

[cause]: Error: thrown: &quot;no&quot;
    at Object.test (/srv/shop/bad.test.js:1:1)
    at ModuleExecutor.exec (/srv/node_modules/jest-runtime/build/index.js:3055:26)
    at CjsLoader.loadModule (/srv/node_modules/jest-runtime/build/index.js:440:36)
    at CjsLoader.requireModule (/srv/node_modules/jest-runtime/build/index.js:335:12)
    at Runtime.requireModule (/srv/node_modules/jest-runtime/build/index.js:4981:27)
    at jestAdapter (/srv/node_modules/jest-circus/build/runner.js:96:13)
    at runTestInternal (/srv/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/srv/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
  </testsuite>
  <testsuite name="undefined" errors="0" failures="0" skipped="1" timestamp="2026-12-25T08:43:03" time="0.048" tests="3">
    <testcase classname=" good one" name=" good one" time="0.001">
    </testcase>
    <testcase classname=" good two" name=" good two" time="0.001">
    </testcase>
    <testcase classname=" later" name=" later" time="0">
      <skipped/>
    </testcase>
    <testcase classname=" some day" name=" some day" time="0">
    </testcase>
  </testsuite>
</testsuites>
<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="2" skipped="0" tests="4" time="0.036" timestamp="2026-12-25T08:43:01.390302+00:00" hostname="localhost"><testcase classname="subs.S" name="test_s" time="0.020"><failure message="AssertionError: 1 != 0">subs.py:5: in test_s
    with self.subTest(i): self.assertEqual(i,0)
                          ^^^^^^^^^^^^^^^^^^^^^
E   AssertionError: 1 != 0</failure><failure message="AssertionError: 2 != 0">subs.py:5: in test_s
    with self.subTest(i): self.assertEqual(i,0)
                          ^^^^^^^^^^^^^^^^^^^^^
E   AssertionError: 2 != 0</failure></testcase></testsuite></testsuites>
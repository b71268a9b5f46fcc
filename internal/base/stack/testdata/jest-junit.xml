<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="4" failures="1" errors="0" time="0.589">
  <testsuite name="undefined" errors="0" failures="1" skipped="1" timestamp="2027-01-02T08:04:48" time="0.28" tests="3">
    <testcase classname=" adds" name=" adds" time="0.002">
    </testcase>
    <testcase classname="cart total rounds" name="cart total rounds" time="0.003">
      <failure>Error: expect(received).toBe(expected) // Object.is equality

Expected: 2
Received: 1
    at Object.toBe (/ws/shop/cart.test.js:2:76)</failure>
    </testcase>
    <testcase classname=" later" name=" later" time="0">
      <skipped/>
    </testcase>
    <testcase classname=" someday" name=" someday" time="0">
    </testcase>
  </testsuite>
  <testsuite name="undefined" errors="0" failures="0" skipped="0" timestamp="2027-01-02T08:04:49" time="0.054" tests="1">
    <testcase classname=" fine" name=" fine" time="0.003">
    </testcase>
    <testcase classname=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." name=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." time="0">
      <failure>{&quot;message&quot;:&quot;&quot;,&quot;stack&quot;:&quot;Error: cleanup\n    at Object.&lt;anonymous&gt; (/ws/shop/hook.test.js:1:42)&quot;}</failure>
    </testcase>
  </testsuite>
</testsuites>
<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="shop.CartTest" tests="4" skipped="1" failures="2" errors="0" timestamp="2027-01-02T08:10:01.349Z" hostname="host" time="0.016">
  <properties/>
  <testcase name="rounds" classname="shop.CartTest" time="0.006">
    <failure message="java.lang.AssertionError: expected:&lt;2&gt; but was:&lt;1&gt;" type="java.lang.AssertionError">java.lang.AssertionError: expected:&lt;2&gt; but was:&lt;1&gt;
</failure>
  </testcase>
  <testcase name="adds" classname="shop.CartTest" time="0.001"/>
  <testcase name="flaky" classname="shop.CartTest" time="0.001">
    <failure message="java.lang.AssertionError" type="java.lang.AssertionError">java.lang.AssertionError
</failure>
  </testcase>
  <testcase name="later" classname="shop.CartTest" time="0.0">
    <skipped/>
  </testcase>
  <system-out><![CDATA[log <line>
]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>

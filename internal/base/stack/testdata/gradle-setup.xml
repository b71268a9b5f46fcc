<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="shop.SetupTest" tests="1" skipped="0" failures="1" errors="0" timestamp="2027-01-02T08:10:01.368Z" hostname="host" time="0.002">
  <properties/>
  <testcase name="classMethod" classname="shop.SetupTest" time="0.001">
    <failure message="java.lang.IllegalStateException: no database" type="java.lang.IllegalStateException">java.lang.IllegalStateException: no database
</failure>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>

<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="8" failures="4" errors="0" time="0.010798546">
    <testsuite name="broken.test.js" timestamp="2027-01-02T08:04:50.725Z" hostname="host" tests="1" failures="1" errors="0" skipped="0" time="0">
        <testcase classname="broken.test.js" name="broken.test.js" time="0">
            <failure message="Cannot find module &apos;./missing.js&apos;
Require stack:
- /ws/shop/broken.test.js" type="Error">
Error: Cannot find module &apos;./missing.js&apos;
Require stack:
- /ws/shop/broken.test.js
 ❯ broken.test.js:1:1

⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯
Serialized Error: { code: &apos;MODULE_NOT_FOUND&apos;, requireStack: [ &apos;/ws/shop/broken.test.js&apos; ] }
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="cart.test.js" timestamp="2027-01-02T08:04:50.730Z" hostname="host" tests="4" failures="1" errors="0" skipped="2" time="0.006441307">
        <testcase classname="cart.test.js" name="adds" time="0.001169095">
        </testcase>
        <testcase classname="cart.test.js" name="cart &gt; total &gt; rounds" time="0.004126372">
            <failure message="expected 1 to be 2 // Object.is equality" type="AssertionError">
AssertionError: expected 1 to be 2 // Object.is equality

- Expected
+ Received

- 2
+ 1

 ❯ cart.test.js:2:76
            </failure>
        </testcase>
        <testcase classname="cart.test.js" name="later" time="0">
            <skipped/>
        </testcase>
        <testcase classname="cart.test.js" name="someday" time="0">
            <skipped/>
        </testcase>
    </testsuite>
    <testsuite name="empty.test.js" timestamp="2027-01-02T08:04:50.732Z" hostname="host" tests="1" failures="1" errors="0" skipped="0" time="0">
        <testcase classname="empty.test.js" name="empty.test.js" time="0">
            <failure message="No test suite found in file /ws/shop/empty.test.js" type="Error">
Error: No test suite found in file /ws/shop/empty.test.js
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="hook.test.js" timestamp="2027-01-02T08:04:50.732Z" hostname="host" tests="2" failures="1" errors="0" skipped="0" time="0.004357239">
        <testcase classname="hook.test.js" name="fine" time="0.001301122">
        </testcase>
        <testcase classname="hook.test.js" name="hook.test.js" time="0.004357239">
            <failure message="cleanup" type="Error">
Error: cleanup
 ❯ hook.test.js:1:42
            </failure>
        </testcase>
    </testsuite>
</testsuites>

<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="2" failures="1" skipped="3" tests="9" time="0.085" timestamp="2027-01-02T08:04:47.649486+00:00" hostname="host"><testcase classname="" name="tests.test_broken" time="0.000"><error message="collection failure">ImportError while importing test module '/ws/shop/tests/test_broken.py'.
Hint: make sure your test modules/packages have valid Python names.
Traceback:
/python/lib/python3.15/importlib/__init__.py:88: in import_module
    return _bootstrap._gcd_import(name[level:], package, level)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
tests/test_broken.py:1: in &lt;module&gt;
    import missing
E   ModuleNotFoundError: No module named 'missing'</error></testcase><testcase classname="" name="tests.test_optional" time="0.000"><skipped message="collection skipped">('/ws/shop/tests/test_optional.py', 2, "Skipped: could not import 'missing': No module named 'missing'")</skipped></testcase><testcase classname="tests.test_cart" name="test_adds" time="0.000" /><testcase classname="tests.test_cart.TestTotal" name="test_rounds" time="0.000"><failure message="assert 1 == 2">self = &lt;test_cart.TestTotal object at 0x7f2d37726ad0&gt;

&gt;   def test_rounds(self): assert 1 == 2
                           ^^^^^^^^^^^^^
E   assert 1 == 2

tests/test_cart.py:4: AssertionError</failure></testcase><testcase classname="tests.test_cart" name="test_each[1]" time="0.000" /><testcase classname="tests.test_cart" name="test_each[2]" time="0.000" /><testcase classname="tests.test_cart" name="test_known" time="0.000"><skipped type="pytest.xfail" message="" /></testcase><testcase classname="tests.test_cart" name="test_later" time="0.000"><skipped type="pytest.skip" message="unconditional skip">/ws/shop/tests/test_cart.py:9: unconditional skip</skipped></testcase><testcase classname="tests.test_cart" name="test_db" time="0.000"><error message="failed on teardown with &quot;RuntimeError: teardown&quot;">@pytest.fixture
    def db():
        yield
&gt;       raise RuntimeError("teardown")
E       RuntimeError: teardown

tests/test_cart.py:14: RuntimeError</error></testcase></testsuite></testsuites>
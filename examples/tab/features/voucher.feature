Feature: Take vouchers

  Scenario: A voucher lowers the total
    Given a bill with soup at 6.50
    When a voucher for 2.00 is added
    Then the total is 4.50

  Scenario: A voucher is never paid out
    Given a bill with soup at 6.50
    When a voucher for 20.00 is added
    Then the total is 0.00

@after:REQ-001 @after:REQ-002
Feature: Print a receipt

  Scenario: A receipt lists every share
    Given a bill with soup at 6.50 and tea at 2.25
    When the receipt for 2 people is printed
    Then it reads
      """
      Total: 8.75
      Person 1: 4.38
      Person 2: 4.37
      """

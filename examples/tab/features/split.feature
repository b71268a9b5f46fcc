Feature: Split a total

  Scenario: The first people pay the odd cents
    Given a total of 10.01
    When it is split among 3 people
    Then the shares are 3.34, 3.34 and 3.33

  Scenario: A split needs at least one person
    Given a total of 10.01
    When it is split among 0 people
    Then the split is refused

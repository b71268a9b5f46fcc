Feature: Show an amount

  Scenario Outline: An amount has two decimal places
    Given an amount of <cents> cents
    When it is printed
    Then it reads "<text>"

    Examples:
      | cents | text  |
      | 1250  | 12.50 |
      | 7     | 0.07  |
      | -40   | -0.40 |

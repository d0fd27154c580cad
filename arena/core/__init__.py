"""What every layer shares: errors, exact numbers, argument checks and name look-up."""

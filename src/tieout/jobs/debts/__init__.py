"""What a creditor's mail says is owed, by whom and to whom."""

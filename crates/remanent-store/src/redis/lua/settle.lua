-- Returns the outcome of a write whose reply was lost, and cancels the write if it has none.
return known_outcome() or leave_receipt('')

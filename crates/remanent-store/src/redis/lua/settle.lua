-- Tells what came of a write whose reply was lost. If nothing has, nothing ever will.
return known_outcome() or leave_receipt('')

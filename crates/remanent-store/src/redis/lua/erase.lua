-- Removes a partition. UNLINK frees its memory on another thread, however large it is.

local stop = known_outcome() or obstacle()
if stop then return stop end

for _, field in ipairs(redis.call('HKEYS', head)) do
  local queue = string.match(field, '^queue:(.*)')
  if queue then redis.call('ZREM', backlog, queue .. ':' .. name) end
end
redis.call('ZREM', partitions, name)
redis.call('UNLINK', head, records, order, log, vectors)
notify()
return leave_receipt('0:0')

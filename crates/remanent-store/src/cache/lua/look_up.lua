-- Returns a token for filling the segment, and the entries if it is at the reader's head.

local epoch, version, new_ticket, ttl = take(), take(), take(), take()
local fields = take_list()

local state = redis.call('HMGET', shelf, 'epoch', 'version', 'ticket')
if state[1] == epoch and state[2] == version then
  return { state[3], call_in_chunks('HMGET', shelf, fields) }
elseif state[1] == epoch and tonumber(state[2]) > tonumber(version) then
  return { false, {} }
end

local time = now()
for _, expired in ipairs(redis.call('ZRANGE', expiries, 0, whole(time), 'BYSCORE', 'LIMIT', 0, 2)) do
  write_off(expired)
end
write_off(shelf)
redis.call('UNLINK', shelf)
redis.call('HSET', shelf, 'epoch', epoch, 'version', version, 'ticket', new_ticket)
redis.call('PEXPIRE', shelf, ttl)
charge(shelf, SHELF_OVERHEAD)
redis.call('ZADD', expiries, whole(time + ttl), shelf)
for _, key in ipairs({ sizes, expiries }) do
  if redis.call('PTTL', key) < tonumber(ttl) then redis.call('PEXPIRE', key, ttl) end
end
return { new_ticket, {} }

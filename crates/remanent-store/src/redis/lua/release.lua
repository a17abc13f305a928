local head = KEYS[1]
local lease, holder = take(), take()

if holder_of(head, lease) == holder then redis.call('HDEL', head, 'lease:' .. lease) end
return 1

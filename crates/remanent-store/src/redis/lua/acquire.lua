local head = KEYS[1]
local lease, holder, milliseconds = take(), take(), take()

if redis.call('EXISTS', head) == 0 or (holder_of(head, lease) or holder) ~= holder then return 0 end
redis.call('HSET', head, 'lease:' .. lease, holder .. ':' .. whole(now() + milliseconds))
return 1

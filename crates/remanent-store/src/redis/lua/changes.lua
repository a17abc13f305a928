-- Gives the head and, if the log reaches back to the reader's, at least the entries since then.
local head, log = KEYS[1], KEYS[2]
local since_epoch, since = take(), tonumber(take())

local state = redis.call('HMGET', head, 'epoch', 'version', 'floor')
local epoch, version, floor = state[1] or '0', state[2] or '0', state[3] or '0'
local behind = version - since
if epoch ~= since_epoch or behind < 0 or since < tonumber(floor) then return { epoch, version, false } end
-- A batch adds one entry at most.
return { epoch, version, behind > 0 and redis.call('LRANGE', log, whole(-behind), -1) or {} }

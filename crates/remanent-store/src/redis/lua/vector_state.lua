-- Gives the head that the vector set reflects, and which build it is, unless it needs building.
-- It fails on a server that has no vector sets.

local head, vectors = KEYS[1], KEYS[2]
local size = redis.call('VCARD', vectors)
local state = redis.call('HMGET', head, 'epoch', 'vector_version', 'vector_build', 'vector_size')
if not state[2] or tonumber(state[4]) ~= size then return false end
return { state[1], state[2], state[3] }

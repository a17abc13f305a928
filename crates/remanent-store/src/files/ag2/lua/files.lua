-- AG2 writes and deletes in several steps, so a key may lack its member of the index, and a
-- member its key. The key says whether a file exists. Without a member, its version is 0.

local index, counter = KEYS[2], KEYS[3]
local prefix = take()

local function version_of(path)
  local version = redis.call('ZSCORE', index, path)
  if redis.call('EXISTS', prefix .. path) == 1 then return whole(version or 0) end
end

local function new_version(path)
  local version = whole(redis.call('INCR', counter))
  redis.call('ZADD', index, version, path)
  return version
end

-- The path itself, and each member that matches the pattern. The index is in order of version,
-- so this reads all of it.
local function covered(path, pattern)
  local paths, seen, cursor = { path }, { [path] = true }, '0'
  repeat
    local page = redis.call('ZSCAN', index, cursor, 'MATCH', pattern, 'COUNT', 10000)
    cursor = page[1]
    for i = 1, #page[2], 2 do
      local member = page[2][i]
      if not seen[member] then seen[member], paths[#paths + 1] = true, member end
    end
  until cursor == '0'
  return paths
end


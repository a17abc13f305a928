local found = redis.call('GET', KEYS[1])
if found and found ~= '1' then
  return found
end
redis.call('SET', KEYS[1], ARGV[1])
return false

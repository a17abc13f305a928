-- Removes the segments whose keys follow the two accounting keys.

for i = 3, #KEYS do
  redis.call('UNLINK', KEYS[i])
  write_off(KEYS[i])
end
return 1

-- Removes every shelf that is named after the ledger's keys.

for i = 3, #KEYS do
  redis.call('UNLINK', KEYS[i])
  write_off(KEYS[i])
end
return 1

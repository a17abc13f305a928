-- A receipt is `NUMBER:TIME:OUTCOME`. An empty outcome means that the write is cancelled.

local receipts = KEYS[1]
local sender, number = take(), take()
local RECEIPTS_LAST = 3600 * 1000

-- The outcome of this write, if it has one already.
local function known_outcome()
  local last, outcome = string.match(redis.call('HGET', receipts, sender) or '', '^(%d+):%d+:(.*)')
  if last == number then return outcome end
  if last and tonumber(last) > tonumber(number) then return '' end
end

local function leave_receipt(outcome)
  local time = now()
  if redis.call('HSET', receipts, sender, number .. ':' .. whole(time) .. ':' .. outcome) == 1 then
    -- Each new sender clears out old ones. With a TTL, receipts would be the first to be evicted.
    local sample = redis.call('HRANDFIELD', receipts, 4, 'WITHVALUES')
    for i = 1, #sample, 2 do
      if time - (string.match(sample[i + 1], '^%d+:(%d+)') or 0) > RECEIPTS_LAST then
        redis.call('HDEL', receipts, sample[i])
      end
    end
  end
  return outcome
end


-- Lua's numbers are doubles, so epochs and holders, which have 64 bits, are only ever text.

local taken = 0

-- The next argument.
local function take()
  taken = taken + 1
  return ARGV[taken]
end

-- The next argument says how many follow.
local function take_list()
  local list = {}
  for i = 1, tonumber(take()) do list[i] = take() end
  return list
end

-- `unpack` fails near 8,000 values, so a long list takes several calls. Gives their replies joined.
local function call_in_chunks(command, key, list)
  local joined = {}
  for first = 1, #list, 2000 do
    local reply = redis.call(command, key, unpack(list, first, math.min(first + 1999, #list)))
    if type(reply) == 'table' then
      for i = 1, #reply do joined[#joined + 1] = reply[i] end
    end
  end
  return joined
end

-- A whole number as text, never with an exponent.
local function whole(number)
  return string.format('%.0f', number)
end

-- The server's time, in milliseconds.
local function now()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

